/** Far below any signal. It keeps the filters' states out of the slow denormal range during digital silence. */
const BIAS: f64 = 1e-30;

/**
 * Runs the K-weighting filters. `filter` holds the shelf's b0, b1, b2, a1, a2 and the high-pass's a1, a2.
 * `state` holds their four delays, then the running sum of the squared output.
 */
export function addWeightedEnergy(samples: usize, count: usize, filter: usize, state: usize): void {
  const b0 = load<f64>(filter),
    b1 = load<f64>(filter, 8),
    b2 = load<f64>(filter, 16);
  const a1 = load<f64>(filter, 24),
    a2 = load<f64>(filter, 32),
    highA1 = load<f64>(filter, 40),
    highA2 = load<f64>(filter, 48);
  let shelf1 = load<f64>(state),
    shelf2 = load<f64>(state, 8),
    high1 = load<f64>(state, 16),
    high2 = load<f64>(state, 24);
  let energy = load<f64>(state, 32);
  for (let sample = samples; sample < samples + count * 4; sample += 4) {
    const x = f64(load<f32>(sample)) + BIAS;
    const shelved = b0 * x + shelf1;
    shelf1 = b1 * x + shelf2 - a1 * shelved;
    shelf2 = b2 * x - a2 * shelved;
    const y = shelved + high1;
    high1 = high2 - (shelved + shelved) - highA1 * y;
    high2 = shelved - highA2 * y;
    energy += y * y;
  }
  store<f64>(state, shelf1);
  store<f64>(state, shelf2, 8);
  store<f64>(state, high1, 16);
  store<f64>(state, high2, 24);
  store<f64>(state, energy, 32);
}
