/** Adds the sum of the samples, and the sum of their squares, to the two f64 values at `totals`. */
export function addMoments(totals: usize, samples: usize, count: i32): void {
  let sum = load<f64>(totals);
  let squares = load<f64>(totals, 8);
  // In order, so that the totals do not depend on how a stream is cut into blocks.
  for (let index = 0; index < count; index++) {
    const sample = f64(load<f32>(samples + 4 * index));
    sum += sample;
    squares += sample * sample;
  }
  store<f64>(totals, sum);
  store<f64>(totals, squares, 8);
}
