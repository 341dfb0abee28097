// The CRC-32 with which a PNG's metadata vouches for its codes.

const TABLE = Int32Array.from({ length: 256 }, (_, byte) => Array.from({ length: 8 }).reduce((/** @type {number} */ rest) => (rest >>> 1) ^ (rest & 1 ? 0xedb88320 : 0), byte));

/** In eight hexadecimal digits, of `count` words whose high bytes come first. @type {(count: number, word: (at: number) => number) => string} */
export function crc32(count, word) {
  let sum = -1;
  for (let at = 0; at < count; at++) {
    const own = word(at);
    for (let shift = 24; shift >= 0; shift -= 8) sum = TABLE[(sum ^ (own >>> shift)) & 255] ^ (sum >>> 8);
  }
  return (~sum >>> 0).toString(16).padStart(8, "0");
}
