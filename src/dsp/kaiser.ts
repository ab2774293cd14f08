/** The Kaiser window at `position`, which runs from -1 to 1. Its height is not normalised. */
export function kaiser(position: number, beta: number): number {
  if (Math.abs(position) > 1) return 0;
  // The power series of the Bessel function I0.
  const quarterSquare = (beta * beta * (1 - position * position)) / 4;
  let sum = 1;
  for (let order = 1, term = 1; term > sum * 1e-12; order++) {
    term *= quarterSquare / (order * order);
    sum += term;
  }
  return sum;
}
