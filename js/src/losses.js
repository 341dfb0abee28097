// What the default format would lose of some pairs. Each component is judged by itself, as in the command.

const LEAST_STEP = 2 ** -15;
/** Values that are all below this have under 64 steps between them and zero. */
const LEAST_PEAK = 64 * LEAST_STEP;
/** A few values below this are what rounding left of zeros, such as the sine of π. */
const NOISE = 1e-14;

/** @type {(pairs: ArrayLike<number>, rounding: import("./codec.js").Rounding) => void} */
export function checkDefault(pairs, rounding) {
  const round = rounding === "truncate" ? Math.floor : Math.round;
  for (const component of [0, 1]) {
    let [low, high, nonzero, inexact, blurred, noise] = [0, 0, 0, 0, 0, 0];
    for (let i = component; i < pairs.length; i += 2) {
      const size = Math.abs(pairs[i]);
      if (!(size <= 2047.5)) throw new RangeError(`item ${i} is ${pairs[i]}, which the default format cannot hold: name "f16" or "bf16", or "e4m11" to lose it`);
      const error = Math.abs(size - round(size / LEAST_STEP) * LEAST_STEP);
      low = Math.min(low, pairs[i]);
      high = Math.max(high, pairs[i]);
      nonzero += Number(size > 0);
      inexact += Number(error > 0);
      blurred += Number(error > 0.01 * size);
      noise += Number(size > 0 && size < NOISE);
    }
    const [peak, lost, remedy] = [Math.max(high, -low), blurred - (2 * noise < nonzero ? noise : 0), 'name "bf16", or "e4m11" to round it'];
    if (peak < LEAST_PEAK && inexact > 0) throw new RangeError(`no value of component ${component} is above ${peak} in size, which is too small for the default format: ${remedy}`);
    // A signed field passes through zero, so its small values mean no more than its others' errors.
    if (100 * lost > nonzero && !(low <= -NOISE && NOISE <= high)) {
      throw new RangeError(`${lost} of component ${component}'s ${nonzero} nonzero values would lose over 1% of themselves in the default format: ${remedy}`);
    }
  }
}
