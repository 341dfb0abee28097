// What a kernel's inputs and options must be, on any device.

import { KERNELS } from "./shaders/manifest.js";

/** @typedef {{rcond?: number, min?: number, max?: number}} Options the cut-off of `pinv`, and the limits of a clamp */

/** The library's `SP_DEFAULT_RCOND`: the inverse, wherever there clearly is one. */
const DEFAULT_RCOND = -1;
const LARGEST = 3.4e38;

/** What a shader takes for each setting that is not given. @type {Record<string, number>} */
const DEFAULTS = { rcond: DEFAULT_RCOND, min: -LARGEST, max: LARGEST };

export const ARRAYS = { f32: Float32Array, u32: Uint32Array, i32: Int32Array, i16: Int16Array };

/** @type {(port: import("./shaders/manifest.js").Port) => typeof ARRAYS[keyof typeof ARRAYS]} */
export const arrayOf = ({ type }) => ARRAYS[type ?? "f32"];

/** @type {(id: string) => import("./shaders/manifest.js").Port[]} */
export function portsOf(id) {
  if (Object.hasOwn(KERNELS, id)) return KERNELS[id].ports;
  throw new RangeError(`no kernel has the id "${id}": choose from ${Object.keys(KERNELS).join(", ")}`);
}

/** The two numbers that a kernel's options come to. @type {(id: string, options: Options) => number[]} */
export function parametersOf(id, options) {
  const [{ rcond, min, max }, { numbers }] = [options, KERNELS[id]];
  if (rcond !== undefined && !(rcond >= 0 && rcond < 3e38)) throw new RangeError(`${id}: rcond must be finite and not negative, not ${rcond}`);
  if (rcond === undefined && /^pinv.*reproducible$/.test(id)) throw new RangeError(`${id} always cuts, even where a matrix is only badly scaled: name its cut-off, such as {rcond: 1e-6}`);
  const given = numbers.map((name) => options[/** @type {keyof Options} */ (name)] ?? DEFAULTS[name]);
  const [first = 0, second = 0] = given.map((number) => Math.min(Math.max(number, -LARGEST), LARGEST));
  if (numbers.includes("min") && !((min ?? max) !== undefined && first <= second)) throw new RangeError(`${id}: give min, max or both, in that order of size`);
  return [first, second];
}

/** Gives the number of items. @type {(id: string, arrays: object) => number} */
export function checkInputs(id, arrays) {
  const [ports, inputs] = [portsOf(id), /** @type {Record<string, Float32Array | Uint32Array>} */ (arrays)];
  const count = Math.floor(inputs[ports[0].name]?.byteLength / ports[0].bytes);
  /** @type {Record<string, number>} */
  const lengths = {};
  for (const port of ports.filter(({ isOutput }) => !isOutput)) {
    const [{ name, bytes, isList }, Type] = [port, arrayOf(port)];
    lengths[name] = inputs[name]?.byteLength / bytes;
    if (!(inputs[name] instanceof Type) || !(isList ? Number.isInteger(lengths[name]) : lengths[name] === count)) {
      throw new TypeError(`${id}: \`${name}\` must be a ${Type.name}, with ${bytes / Type.BYTES_PER_ELEMENT} numbers for each ${isList ? "member" : "item"}`);
    }
  }
  if (!("sets" in lengths)) return count;
  const points = lengths.points ?? lengths.sources;
  if ((lengths.targets ?? points) !== points || (lengths.weights ?? points) !== points) throw new RangeError(`${id}: the sources, targets and weights must be as many`);
  for (let set = 0; set < count; set++) {
    const [first, end] = [inputs.sets[2 * set], inputs.sets[2 * set] + inputs.sets[2 * set + 1]];
    if (end > (lengths.indices ?? points)) throw new RangeError(`${id}: set ${set} ends at ${end}, which is past its list`);
    const stray = "indices" in lengths ? inputs.indices.subarray(first, end).find((index) => index >= points) : undefined;
    if (stray !== undefined) throw new RangeError(`${id}: set ${set} has the index ${stray}, but there are ${points} points`);
  }
  return count;
}
