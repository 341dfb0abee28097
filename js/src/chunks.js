// What a browser's decoder does not tell of a PNG, or would lose.

const SIGNATURE = "\x89PNG\r\n\x1a\n";

/** @type {(bytes: Uint8Array) => string} */
const latin1 = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

/** @type {(bytes: Uint8Array) => DataView} */
const view = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * The text of the `sigmapack` chunk, however it is stored, or null.
 * @param {Uint8Array<ArrayBuffer>} png
 * @returns {Promise<string | null>}
 */
export async function findText(png) {
  if (latin1(png.subarray(8, 12)) === "WEBP") throw new TypeError("it is a WebP: if it is lossless, convert it with `dwebp tile.webp -o tile.png`");
  if (png.length < 33 || latin1(png.subarray(0, 8)) !== SIGNATURE) throw new TypeError("it is no PNG");
  for (let at = 8; at + 12 <= png.length; at += 12 + view(png).getUint32(at)) {
    const [, type] = latin1(png.subarray(at + 4, at + 18)).match(/^(tEXt|zTXt|iTXt)sigmapack/) ?? [];
    if (!type || png[at + 17] !== 0) continue;
    const rest = png.subarray(at + 18, at + 8 + view(png).getUint32(at));
    const start = { tEXt: 0, zTXt: 1 }[type] ?? rest.indexOf(0, rest.indexOf(0, 2) + 1) + 1;
    const text = new Blob([rest.subarray(start)]);
    const isDeflated = type === "zTXt" || (type === "iTXt" && rest[0] === 1);
    return new Response(isDeflated ? text.stream().pipeThrough(new DecompressionStream("deflate")) : text).text();
  }
  return null;
}

/**
 * Browsers cut 16-bit samples to 8. A 16-bit grey has the same rows of bytes as an 8-bit grey with
 * alpha, so this renames it in place, and tells whether it did.
 * @param {Uint8Array} png
 * @returns {boolean}
 */
export function splitGray16(png) {
  if (png[24] !== 16) return false;
  if (png[25] !== 0) throw new TypeError("it has 16-bit channels, and is no plain grey");
  png.set([8, 4], 24);
  seal(png, 8);
  return true;
}

/**
 * The code that a split grey marks as transparent, or null. The mark is invalid beside an alpha
 * channel, so this renames its chunk to one that decoders skip.
 * @param {Uint8Array} png
 * @returns {number | null}
 */
export function takeTransparentCode(png) {
  for (let at = 8; at + 14 <= png.length; at += 12 + view(png).getUint32(at)) {
    if (latin1(png.subarray(at + 4, at + 8)) !== "tRNS") continue;
    png[at + 5] = "r".charCodeAt(0);
    seal(png, at);
    return view(png).getUint16(at + 8);
  }
  return null;
}

/** Writes the checksum of the chunk at `start`. @type {(png: Uint8Array, start: number) => void} */
function seal(png, start) {
  const end = start + 8 + view(png).getUint32(start);
  let crc = -1;
  for (const byte of png.subarray(start + 4, end)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  view(png).setInt32(end, ~crc);
}
