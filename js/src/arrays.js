// What callers pass as numbers and as bytes. Anything that would be misread is refused.

/** @typedef {ArrayLike<number> | ArrayBuffer | DataView | ImageData} Bytes */

/** @type {(value: unknown) => string} */
const kind = (value) => Object.prototype.toString.call(value).slice(8, -1);

/** @type {(values: ArrayLike<number>, name: string) => void} */
export function checkNumbers(values, name) {
  if (!Array.isArray(values) && !/^(Float|Int|Uint).*Array$/.test(kind(values))) {
    throw new TypeError(`${name} must be a flat array of numbers, and not ${kind(values)}`);
  }
  const at = Array.isArray(values) ? values.findIndex((value) => typeof value !== "number") : -1;
  if (at >= 0) throw new TypeError(`${name} must be a flat array of numbers, and item ${at} is ${kind(values[at])}`);
}

/** @type {(source: Bytes, name: string) => ArrayLike<number>} */
export function bytesOf(source, name) {
  const bytes = /** @type {any} */ (kind(source) === "ImageData" ? /** @type {ImageData} */ (source).data : source);
  if (kind(bytes).endsWith("ArrayBuffer")) return new Uint8Array(bytes);
  if (kind(bytes) === "DataView") return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (kind(bytes).startsWith("Uint8")) return bytes;
  if (!Array.isArray(bytes)) throw new TypeError(`${name} must be bytes, such as a Uint8Array, and not ${kind(bytes)}`);
  const at = bytes.findIndex((value) => value !== (value & 255));
  if (at >= 0) throw new RangeError(`${name} must be whole numbers from 0 to 255, and item ${at} is ${bytes[at]}`);
  return bytes;
}
