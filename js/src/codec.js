// Numbers as 16-bit codes, two to an RGBA texel, with the bytes that every sigmapack device gives.

import { bytesOf, checkNumbers } from "./arrays.js";
import { DIRECTIONS, decodeDirections, encodeDirections } from "./directions.js";
import { checkDefault } from "./losses.js";

/** @typedef {"rgba" | "native"} ByteOrder the high byte of each code first, or the low one, as vertex formats read them */

/** @typedef {"nearest" | "truncate" | "stochastic"} Rounding */

/**
 * @typedef {object} Codec
 * @property {(value: number, rounding: Rounding) => number} encode
 * @property {(code: number) => number} decode
 * @property {Float32Array} [table] the value of each code, once a long array has needed it
 */

/** For a size that is not negative. Ties go to even. @type {(size: number, rounding: Rounding) => number} */
function whole(size, rounding) {
  // A sum with 2^52 has no bits after the point.
  return rounding === "nearest" ? size + 2 ** 52 - 2 ** 52 : Math.floor(size);
}

/** @type {(value: number) => boolean} */
const hasSign = (value) => value < 0 || Object.is(value, -0);

/** The sizes of a float whose least step is 2^`least`. @type {(bits: number, least: number) => Codec} */
function sizes(bits, least) {
  const double = new DataView(new ArrayBuffer(8));
  return {
    encode(size, rounding) {
      double.setFloat64(0, size);
      const step = Math.max(least, (double.getUint16(0) >> 4) - 1023 - bits);
      return (step - least) * (1 << bits) + whole(size / power(step), rounding);
    },
    decode(code) {
      const above = Math.max((code >> bits) - 1, 0);
      return (code - (above << bits)) * power(least + above);
    },
  };
}

/** 2 ** n need not be exact. */
const POWERS = Float64Array.from({ length: 1300 }, (_, i) => (i < 200 ? 1 / Number(1n << BigInt(200 - i)) : Number(1n << BigInt(i - 200))));

/** @type {(n: number) => number} */
const power = (n) => POWERS[n + 200];

/** @type {(bits: number, least: number, infinity: number) => Codec} */
function ieee(bits, least, infinity) {
  const finite = sizes(bits, least);
  return {
    encode(value, rounding) {
      if (Number.isNaN(value)) return infinity | (1 << (bits - 1));
      const last = infinity - Number(rounding === "truncate");
      const size = Number.isFinite(value) ? Math.min(finite.encode(Math.abs(value), rounding), last) : infinity;
      return size | (hasSign(value) ? 0x8000 : 0);
    },
    decode(code) {
      const size = code & 0x7fff;
      if (size > infinity) return NaN;
      return (size === infinity ? Infinity : finite.decode(size)) * (code < 0x8000 ? 1 : -1);
    },
  };
}

/** For a format whose code `one` is 1. That times x is t - x, which is compared exactly.
 * @type {(value: number, one: number, rounding: Rounding) => number} */
function fraction(value, one, rounding) {
  const x = value > 0 ? Math.min(value, 1) : 0;
  const rounded = whole(x * (one + 1), "nearest");
  const code = rounded - Number(x > x * (one + 1) - rounded + 0.5);
  // A code's own value must truncate to it, in either precision.
  return code - Number(rounding === "truncate" && Math.min(code / one, Math.fround(code / one)) > x);
}

const E4M11 = sizes(11, -15);

/** @type {Record<string, Codec>} */
const FORMATS = {
  e4m11: {
    encode: (value, rounding) => E4M11.encode(Math.min(Math.abs(value), 2047.5) || 0, rounding) | (value < 0 ? 0 : 0x8000),
    decode: (code) => (code < 0x8000 ? 0 - E4M11.decode(code) : E4M11.decode(code - 0x8000)),
  },
  f16: ieee(10, -24, 0x7c00),
  bf16: ieee(7, -133, 0x7f80),
  unorm16: { encode: (value, rounding) => fraction(value, 65535, rounding), decode: (code) => code / 65535 },
  snorm16: {
    encode: (value, rounding) => (Math.sign(value) * fraction(Math.abs(value), 32767, rounding)) & 0xffff,
    decode: (code) => Math.max(((code << 16) >> 16) / 32767, -1),
  },
  u16: { encode: (value, rounding) => whole(value > 0 ? Math.min(value, 65535) : 0, rounding), decode: (code) => code },
};

/** @type {(given: number) => number} */
function scramble(given) {
  const first = Math.imul(given ^ (given >>> 16), 0x7feb352d);
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b);
  return (second ^ (second >>> 16)) >>> 0;
}

/** The noise of `sp_noise`, for the number at each place. @type {(seed: number) => (at: number) => number} */
function noiseOf(seed) {
  if (!Number.isInteger(seed) || seed < 0 || seed >= 2 ** 32) throw new RangeError(`a seed is a whole number from 0 to 2^32 - 1, not ${seed}`);
  const key = scramble(seed + 0x9e3779b9);
  return (at) => scramble(Math.imul(at, 0x9e3779b9) + key);
}

/** As `sp_encode_stochastic`. @type {(codec: Codec, value: number, noise: number) => number} */
function stochastic(codec, value, noise) {
  const [below, isFraction] = [codec.encode(value, "truncate"), codec === FORMATS.unorm16 || codec === FORMATS.snorm16];
  const above = (below + (codec === FORMATS.snorm16 && value < 0 ? -1 : 1)) & 0xffff;
  const [start, end] = [below, above].map((code) => Math.fround(codec.decode(code)));
  const isBetween = Number.isFinite(end) && Math.min(start, end) < value && value < Math.max(start, end);
  if (!isBetween) return codec.encode(value, "nearest");
  const [rise, run] = [Math.abs(value - start), Math.abs(end - start)];
  const unit = isFraction ? power(-39) : run * power(-24);
  // The noise is taken in two halves, so that each product is exact.
  return (noise >>> 16) * 65536 * (run / unit) - Math.floor(rise / unit) * 4294967296 < -(noise & 0xffff) * (run / unit) ? above : below;
}

/** @type {(format: string) => Codec[]} */
function halves(format) {
  const names = format.split(",").map((name) => name.trim().toLowerCase());
  if (names.length > 2 || !names.every((name) => Object.hasOwn(FORMATS, name))) {
    throw new RangeError(`unknown format "${format}": choose one or two of ${Object.keys(FORMATS).join(", ")}`);
  }
  return [FORMATS[names[0]], FORMATS[names[names.length - 1]]];
}

/**
 * @param {string | undefined} format
 * @returns {format is import("./directions.js").Direction}
 */
const isDirection = (format) => Object.hasOwn(DIRECTIONS, format ?? "");

/** @type {(byteOrder: ByteOrder) => boolean} */
function isNative(byteOrder) {
  if (byteOrder !== "rgba" && byteOrder !== "native") throw new RangeError(`unknown byte order "${byteOrder}": choose rgba or native`);
  return byteOrder === "native";
}

/**
 * Packs pairs of numbers into RGBA bytes. Each is rounded once. With no format it is e4m11, and data
 * which that cannot hold is refused, as is a component whose small values it would lose. A named format
 * with no infinity saturates, and one with no NaN stores that as zero. The formats oct8 and oct16 pack
 * vectors of three numbers instead, and quat10 and quat16 pack quaternions, always in native bytes.
 *
 * @param {ArrayLike<number>} pairs
 * @param {string} [format] e4m11, f16, bf16, unorm16, snorm16 or u16, or two with a comma between
 * @param {Rounding} [rounding] stochastic rounding has no bias, so that small changes to a stored field add up
 * @param {ByteOrder} [byteOrder]
 * @param {number} [seed] of stochastic rounding. Change it at every step, or give none
 * @returns {Uint8Array}
 */
export function encode(pairs, format, rounding = "nearest", byteOrder = "rgba", seed = Math.floor(Math.random() * 2 ** 32)) {
  checkNumbers(pairs, "pairs");
  if (isDirection(format)) return encodeDirections(pairs, format);
  const isLittle = isNative(byteOrder);
  if (format == null) checkDefault(pairs, rounding);
  if (pairs.length % 2) throw new RangeError(`a texel holds two numbers, and there are ${pairs.length}`);
  if (!["nearest", "truncate", "stochastic"].includes(rounding)) {
    throw new RangeError(`unknown rounding "${rounding}": choose nearest, truncate or stochastic`);
  }
  const [codecs, bytes] = [halves(format ?? "e4m11"), new DataView(new ArrayBuffer(2 * pairs.length))];
  const noise = rounding === "stochastic" ? noiseOf(seed) : null;
  for (let i = 0; i < pairs.length; i++) {
    bytes.setUint16(2 * i, noise ? stochastic(codecs[i % 2], Math.fround(pairs[i]), noise(i)) : codecs[i % 2].encode(pairs[i], rounding), isLittle);
  }
  return new Uint8Array(bytes.buffer);
}

/**
 * The pairs of numbers in RGBA bytes.
 *
 * @param {import("./arrays.js").Bytes} texels
 * @param {string} [format] as for `encode`
 * @param {ByteOrder} [byteOrder]
 * @returns {Float32Array}
 */
export function decode(texels, format = "e4m11", byteOrder = "rgba") {
  const [bytes, high] = [bytesOf(texels, "texels"), Number(isNative(byteOrder))];
  if (isDirection(format)) return decodeDirections(bytes, format);
  if (bytes.length % 4) throw new RangeError(`a texel is four bytes, and there are ${bytes.length}`);
  const codecs = halves(format);
  const pairs = new Float32Array(bytes.length / 2);
  const code = (/** @type {number} */ i) => (bytes[2 * i + high] << 8) | bytes[2 * i + 1 - high];
  if (pairs.length < 2 ** 13) return pairs.map((_, i) => codecs[i % 2].decode(code(i)));
  const [first, second] = codecs.map((codec) => (codec.table ??= new Float32Array(2 ** 16).map((_, each) => codec.decode(each))));
  for (let i = 0; i < pairs.length; i += 2) {
    pairs[i] = first[code(i)];
    pairs[i + 1] = second[code(i + 1)];
  }
  return pairs;
}
