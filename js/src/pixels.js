// From the bytes of an image file to RGBA pixels. A browser's own decoder never sees them, since each
// browser premultiplies, dithers or colour-manages in a way of its own.

/**
 * @typedef {object} Picture
 * @property {number} width
 * @property {number} height
 * @property {Uint8Array<ArrayBuffer>} pixels RGBA. A 16-bit grey has its high byte in RGB and its low byte in alpha
 * @property {boolean} is16Bit
 * @property {number} bands of a grey: two if it has alpha, which is how GDAL writes any two. Zero for colour
 * @property {number | null} transparentCode of a 16-bit grey
 * @property {string | null} text of the `sigmapack` chunk
 */

const PNG_SIGNATURE = "\x89PNG\r\n\x1a\n";
const MOST_PIXELS = 2 ** 28;

/** @type {(bytes: Uint8Array) => string} */
const latin1 = (bytes) => String.fromCharCode(...bytes);

/** @type {(bytes: Uint8Array) => DataView} */
const view = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** @type {(file: Uint8Array<ArrayBuffer>) => Promise<Picture>} */
export async function readPicture(file) {
  if (latin1(file.subarray(8, 12)) === "WEBP") {
    const { readWebp } = await import("./webp.js");
    return { ...readWebp(file), is16Bit: false, bands: 0, transparentCode: null, text: null };
  }
  if (latin1(file.subarray(0, 3)) === "\xff\xd8\xff") throw new TypeError("it is a JPEG, whose lossy compression has changed the numbers: get it as a PNG or a lossless WebP");
  if (file.length < 33 || latin1(file.subarray(0, 8)) !== PNG_SIGNATURE) throw new TypeError("it is no PNG or WebP");
  const [width, height, depth, isInterlaced] = [view(file).getUint32(16), view(file).getUint32(20), file[24], file[28]];
  if (width * height > MOST_PIXELS) throw new RangeError(`${width}x${height} pixels is past the limit of 2^28`);
  // fast-png misreads these, and says nothing.
  if (depth < 8 && isInterlaced) throw new TypeError("it is interlaced and has under 8 bits a pixel: save it with no interlacing");
  const { decode } = await import("fast-png");
  const damaged = (/** @type {unknown} */ cause) => Promise.reject(new TypeError(`it is a damaged PNG (${cause instanceof Error ? cause.message : cause})`, { cause }));
  const [png, text] = await Promise.all([(async () => decode(file, { checkCrc: true }))(), findText(file)]).catch(damaged);
  const [is16Bit, bands] = [depth === 16, { 0: 1, 4: 2 }[file[25]] ?? 0];
  if (is16Bit) checkGrey(png);
  return { width, height, pixels: toRgba(png), is16Bit, bands, transparentCode: is16Bit ? (png.transparency?.[0] ?? null) : null, text };
}

/** Painting programs save a 16-bit grey as three equal samples. @type {(png: import("fast-png").DecodedPng) => void} */
function checkGrey({ channels, data }) {
  for (let at = 0; channels > 1 && at < data.length; at += channels) {
    if (channels > 2 && (data[at] !== data[at + 1] || data[at] !== data[at + 2])) throw new TypeError("it has 16-bit colour, which no gray16 image has");
    if (channels % 2 === 0 && data[at + channels - 1] !== 65535) throw new TypeError("its alpha is a second band of 16 bits, and a gray16 image has one: save each by itself");
  }
}

/** However an optimizer has stored them. @type {(png: import("fast-png").DecodedPng) => Uint8Array<ArrayBuffer>} */
function toRgba({ width, height, depth, channels, data, palette, transparency }) {
  const [pixels, top, rowBytes] = [new Uint8Array(4 * width * height), 2 ** depth - 1, Math.ceil((width * depth) / 8)];
  /** @type {(at: number) => number} */
  const narrowSample = (at) => {
    const bit = (at % width) * depth;
    return (data[Math.floor(at / width) * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) & top;
  };
  for (let at = 0; at < width * height; at++) {
    const first = depth < 8 ? narrowSample(at) : data[channels * at];
    let [r, g, b, a] = [first, first, first, 255];
    if (depth === 16) [r, g, b, a] = [first >> 8, first >> 8, first >> 8, first & 255];
    else if (palette && channels === 1) [r, g, b, a = 255] = palette[first] ?? damagedPalette();
    else {
      if (channels > 2) [g, b] = [data[channels * at + 1], data[channels * at + 2]];
      if (channels % 2 === 0) a = data[channels * at + channels - 1];
      else if (transparency?.[0] === r && (transparency[1] ?? g) === g && (transparency[2] ?? b) === b) a = 0;
      if (depth < 8) r = g = b = (first * 255) / top;
    }
    [pixels[4 * at], pixels[4 * at + 1], pixels[4 * at + 2], pixels[4 * at + 3]] = [r, g, b, a];
  }
  return pixels;
}

/** @returns {never} */
function damagedPalette() {
  throw new TypeError("it is a damaged PNG (a pixel is not in its palette)");
}

/** fast-png reads plain text chunks alone, and optimizers deflate them. @type {(png: Uint8Array<ArrayBuffer>) => Promise<string | null>} */
async function findText(png) {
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
