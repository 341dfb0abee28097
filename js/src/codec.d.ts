/**
 * Packs pairs of numbers into RGBA bytes. Each is rounded once. With no format it is e4m11, and data
 * which that cannot hold is refused. A named format with no infinity saturates, and one with no NaN
 * stores that as zero.
 *
 * @param {ArrayLike<number>} pairs
 * @param {string} [format] e4m11, f16, bf16, unorm16, snorm16 or u16, or two with a comma between
 * @param {Rounding} [rounding]
 * @returns {Uint8Array}
 */
export function encode(pairs: ArrayLike<number>, format?: string, rounding?: Rounding): Uint8Array;
/**
 * The pairs of numbers in RGBA bytes.
 *
 * @param {import("./arrays.js").Bytes} texels
 * @param {string} [format] as for `encode`
 * @returns {Float32Array}
 */
export function decode(texels: import("./arrays.js").Bytes, format?: string): Float32Array;
export type Rounding = "nearest" | "truncate";
export type Codec = {
    encode: (value: number, rounding: Rounding) => number;
    decode: (code: number) => number;
};
