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
export function encode(pairs: ArrayLike<number>, format?: string, rounding?: Rounding, byteOrder?: ByteOrder, seed?: number): Uint8Array;
/**
 * The pairs of numbers in RGBA bytes.
 *
 * @param {import("./arrays.js").Bytes} texels
 * @param {string} [format] as for `encode`
 * @param {ByteOrder} [byteOrder]
 * @returns {Float32Array}
 */
export function decode(texels: import("./arrays.js").Bytes, format?: string, byteOrder?: ByteOrder): Float32Array;
/**
 * the high byte of each code first, or the low one, as vertex formats read them
 */
export type ByteOrder = "rgba" | "native";
export type Rounding = "nearest" | "truncate" | "stochastic";
export type Codec = {
    encode: (value: number, rounding: Rounding) => number;
    decode: (code: number) => number;
    /**
     * the value of each code, once a long array has needed it
     */
    table?: Float32Array<ArrayBufferLike> | undefined;
};
