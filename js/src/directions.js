// Unit vectors and rotations in few bits, with the codes that every sigmapack device gives.

/** The numbers of an item, the bytes of its code, and the width of a field. */
export const DIRECTIONS = { oct8: [3, 2, 8], oct16: [3, 4, 16], quat10: [4, 4, 10], quat16: [4, 8, 16] };

/** @typedef {keyof typeof DIRECTIONS} Direction */

/** @type {(x: number) => number} */
const signOf = (x) => (x < 0 || Object.is(x, -0) ? -1 : 1);

/** @type {(numbers: number[]) => number} */
const sum = (numbers) => numbers.reduce((total, number) => total + number);

/** Each code that is `first` or one more. @type {(first: number[], one: number) => number[][]} */
const corners = (first, one) => Array.from({ length: 1 << first.length }, (_, corner) => first.map((low, at) => Math.min(low, one - 1) + ((corner >> at) & 1)));

/** Their sizes as integers, the largest with 24 bits. @type {(item: number[]) => number[]} */
function integers(item) {
  const largest = Math.max(...item.map(Math.abs));
  let unit = 1;
  while (largest * unit * unit < 1) unit *= 2;
  while (largest * unit * unit >= 4) unit /= 2;
  const sizes = item.map((number) => Math.fround(Math.abs(number) * unit * unit));
  const top = Math.max(...sizes);
  return sizes.map((size) => Math.floor(size * (top < 2 ? 2 ** 23 : top < 4 ? 2 ** 22 : 2 ** 21)));
}

/** @type {(item: number[], one: number) => number[]} */
function octahedral(item, one) {
  const [x, y, size] = integers(item);
  const [total, z] = [x + y + size, size * signOf(item[2])];
  const parts = signOf(item[2]) < 0 ? [total - y, total - x] : [x, y];
  const choices = corners(parts.map((part) => Math.floor((part * one) / total)), one).map(([i, j]) => {
    const c = one - i - j;
    const [a, b] = [i + Math.min(c, 0), j + Math.min(c, 0)];
    const across = sum([b * z - c * y, c * x - a * z, a * y - b * x].map((term) => (Math.abs(term) >> 11) ** 2));
    return { code: [a ? i * signOf(item[0]) : i, b ? j * signOf(item[1]) : j], across: BigInt(across), square: BigInt(a * a + b * b + c * c) };
  });
  return choices.reduce((best, next) => (next.across * best.square < best.across * next.square ? next : best)).code;
}

/** @type {(item: number[], one: number) => number[]} */
function smallestThree(item, one) {
  const sizes = integers(item);
  const largest = sizes.indexOf(Math.max(...sizes));
  const others = [1, 2, 3].map((at) => (largest + at) % 4);
  const length = Math.floor(Math.sqrt(sum(sizes.map((size) => size * size))));
  const exact = others.map((at) => Math.floor((sizes[at] * Math.round(4096 * Math.SQRT2 * one)) / length));
  const slopes = others.map((at) => Math.floor(((sizes[at] >> 4) * 4096) / (sizes[largest] >> 4)));
  const choices = corners(exact.map((steps) => steps >> 12), one).map((code) => {
    const errors = code.map((steps, at) => (steps << 12) - exact[at]);
    return { code, miss: sum(errors.map((error) => error * error)) + (Math.abs(sum(errors.map((error, at) => error * slopes[at]))) >> 12) ** 2 };
  });
  const { code } = choices.reduce((best, next) => (next.miss < best.miss ? next : best));
  return [...code.map((steps, at) => steps * signOf(item[others[at]]) * signOf(item[largest])), one > 511 ? one - 3 + largest : largest];
}

/** @type {(values: ArrayLike<number>, format: Direction) => Uint8Array} */
export function encodeDirections(values, format) {
  const [numbers, bytes, width] = DIRECTIONS[format];
  if (values.length % numbers) throw new RangeError(`${format} takes ${numbers} numbers at a time, and there are ${values.length}`);
  const codes = new Uint8Array((values.length / numbers) * bytes);
  for (let at = 0; at < values.length / numbers; at++) {
    const item = Array.from({ length: numbers }, (_, i) => values[at * numbers + i]);
    if (!item.every(Number.isFinite) || !item.some(Boolean)) throw new RangeError(`item ${at} is zero, or holds NaN or infinity, so it has no direction`);
    const fields = (numbers === 3 ? octahedral : smallestThree)(item, 2 ** (width - 1) - 1);
    const code = fields.reduceRight((high, field) => (high << BigInt(width)) | BigInt.asUintN(width, BigInt(field)), 0n);
    for (let byte = 0; byte < bytes; byte++) codes[at * bytes + byte] = Number((code >> BigInt(8 * byte)) & 255n);
  }
  return codes;
}

/** @type {(codes: ArrayLike<number>, format: Direction) => Float32Array} */
export function decodeDirections(codes, format) {
  const [numbers, bytes, width] = DIRECTIONS[format];
  if (codes.length % bytes) throw new RangeError(`a code of ${format} is ${bytes} bytes, and there are ${codes.length}`);
  const [values, one] = [new Float32Array((codes.length / bytes) * numbers), 2 ** (width - 1) - 1];
  for (let at = 0; at < codes.length / bytes; at++) {
    const field = (/** @type {number} */ number) => {
      const [byte, shift] = [at * bytes + ((number * width) >> 3), (number * width) & 7];
      return ((codes[byte] | (codes[byte + 1] << 8)) << (32 - width - shift)) >> (32 - width);
    };
    if (numbers === 3) {
      const [i, j] = [0, 1].map((number) => Math.max(field(number), -one));
      const z = one - Math.abs(i) - Math.abs(j);
      const v = [i + Math.sign(i) * Math.min(z, 0), j + Math.sign(j) * Math.min(z, 0), z];
      values.set(v.map((number) => number / Math.hypot(...v)), 3 * at);
    } else {
      const three = [0, 1, 2].map((number) => (field(number) * Math.SQRT1_2) / (width === 16 ? field(3) | 3 : one));
      [Math.sqrt(Math.max(1 - sum(three.map((number) => number * number)), 0)), ...three].forEach((number, i) => (values[4 * at + ((field(3) + i) & 3)] = number));
    }
  }
  return values;
}
