// What an image's pixels mean, and the numbers in them.

import { bytesOf } from "./arrays.js";
import { crc32 } from "./checksum.js";
import { decode } from "./codec.js";
import { DIRECTIONS } from "./directions.js";

/**
 * What an image's codes mean, as in its metadata and in the flags of `unpack`.
 * @typedef {object} Description
 * @property {string} [format] one of the 16-bit formats, or two, or a format of directions
 * @property {import("./shaders/manifest.js").Image} [image]
 * @property {number[][]} [range] [low, high], once or for each component
 * @property {number[]} [step] likewise
 * @property {number[]} [shape] of the array
 * @property {boolean} [uses_alpha] whether any code has a byte other than 255 in alpha
 * @property {string} [crc32] the checksum of the codes
 */

/**
 * The members of the shader library's `SpRaster`.
 * @typedef {{low: number[], quantum: number[], nodata: number[], image: number}} Raster
 */

/**
 * @typedef {object} Meaning
 * @property {number[]} shape of the array
 * @property {string | null} format for `sp_texel_decode`, if it is in a format
 * @property {Raster | null} raster for `sp_raster_sample`, if it is not
 * @property {number[][] | null} range [low, high] for each of two components, if it is fitted
 */

/** The library's `SP_..._IMAGE` constants. */
const [RGBA, OPAQUE, STACKED, GRAY16, GRAY_ALPHA, TERRAIN_RGB, TERRARIUM, RG8, RGB24] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** @type {(kind: number) => boolean} */
const isTerrain = (kind) => kind === TERRAIN_RGB || kind === TERRARIUM;

/** @type {(kind: number) => number} */
const topCode = (kind) => (kind === RG8 ? 255 : kind === RGB24 ? 0xffffff : 65535);

/** @type {(kind: number, code: number) => number} */
const heightOf = (kind, code) => (kind === TERRARIUM ? code / 256 - 32768 : (code - 100000) / 10);

/** A wind map of two bands has them moved to red and green, in place.
 * @type {(description: Description, picture: import("./pixels.js").Picture) => Meaning} */
export function interpret(description, picture) {
  const [{ format, image = "rgba", range, step, shape }, { width, height, is16Bit, transparentCode }] = [description, picture];
  const isPairs = shape ? shape.length === 3 && shape[2] === 2 : Math.max(range?.length ?? 0, step?.length ?? 0) === 2;
  /** @type {Record<typeof image, number>} */
  const kinds = { rgba: RGBA, opaque: isPairs ? STACKED : OPAQUE, gray16: is16Bit ? GRAY_ALPHA : GRAY16, "terrain-rgb": TERRAIN_RGB, terrarium: TERRARIUM, rg8: RG8, rgb24: RGB24 };
  if (!Object.hasOwn(kinds, image)) throw new RangeError(`unknown image "${image}": choose from ${Object.keys(kinds).join(", ")}`);
  if (is16Bit && image !== "gray16") throw new TypeError("the PNG is a 16-bit grey, so its image is gray16");
  const [kind, direction] = [kinds[image], directionOf(format)];
  const pairs = direction ? [height, (4 * width) / direction.bytes, direction.numbers] : [kind === STACKED ? height / 2 : height, width, 2];
  const cells = [RGBA, STACKED, RG8].includes(kind) ? pairs : [height, width];
  const squeezed = (/** @type {number[]} */ lengths) => String(lengths.filter((length) => length !== 1));
  if (!cells.every(Number.isInteger) && !(shape && direction)) throw new RangeError(`${width}x${height} pixels are no whole number of such cells`);
  if (shape && (kind !== RGBA || isPairs) && squeezed(shape) !== squeezed(cells)) {
    throw new RangeError(`the PNG is ${width}x${height}, which shape ${shape} was not packed as: was it cropped or resized?`);
  }
  checkPixels(kind, description, picture);
  const { pixels, bands, text } = picture;
  for (let at = 0; kind === RG8 && bands === 2 && text === null && at < pixels.length; at += 4) pixels.set([pixels[at + 3], 0, 255], at + 1);
  const plain = { shape: shape ?? cells, format: null, raster: null, range: null };
  if (isTerrain(kind)) return { ...plain, raster: { low: [0, 0], quantum: [0, 0], nodata: [0, 0], image: kind } };
  if (kind === RGBA && !range && format) return { ...plain, format };
  if (!range) throw new TypeError(`the ${image} image needs a range${kind === RGBA ? " or a format" : ""}`);

  const ranges = [range[0], range[1] ?? range[0]];
  const hasGaps = transparentCode === 65535 && ranges[0][1] - ranges[0][0] !== 65535;
  const quantum = ranges.map(([low, high], i) => step?.[i] ?? step?.[0] ?? (high - low) / (topCode(kind) - Number(hasGaps)));
  if (!ranges.flat().every(Number.isFinite) || !quantum.every((size) => size > 0)) throw new RangeError("a range must be [low, high], and a step above zero");
  // The top code of 16 bits stands for no data, unless the range reaches it.
  const nodata = ranges.map(([low, high], i) => transparentCode ?? (Math.round((high - low) / quantum[i]) < 65535 ? 65535 : 65536));
  return { ...plain, range: ranges, raster: { low: ranges.map(([low]) => low), quantum, nodata, image: kind } };
}

/** @type {(format?: string | null) => {numbers: number, bytes: number} | undefined} */
function directionOf(format) {
  const [, [numbers, bytes]] = Object.entries(DIRECTIONS).find(([name]) => name === format) ?? ["", [0, 0]];
  return numbers ? { numbers, bytes } : undefined;
}

/** Refuses pixels that cannot be what they are said to be, as the command does.
 * @type {(kind: number, description: Description, picture: import("./pixels.js").Picture) => void} */
function checkPixels(kind, { uses_alpha, range, step, crc32: checksum }, { pixels, bands, text }) {
  /** @type {(test: (at: number) => boolean) => number} */
  const share = (test) => {
    let count = 0;
    for (let at = 0; at < pixels.length; at += 4) count += Number(test(at));
    return (4 * count) / pixels.length;
  };
  if (uses_alpha && share((at) => pixels[at + 3] !== 255) === 0) {
    throw new RangeError("it has lost its alpha, which held the low byte of every second value: go back to the file that `pack` wrote");
  }
  if ((kind === OPAQUE || kind === STACKED) && share((at) => pixels[at + 2] !== 0 && pixels[at + 3] !== 0) > 0) throw new RangeError("it has blue, which no opaque image has");
  if (kind === GRAY16 && share((at) => pixels[at] !== pixels[at + 1] || pixels[at] !== pixels[at + 2]) > 0) throw new RangeError("it has colour, which no gray16 image has");
  if (kind === GRAY16 && bands === 2 && share((at) => pixels[at + 3] % 255 > 0) > 0) throw new RangeError('its alpha is a second band, and a gray16 image has one: read two 8-bit bands with {image: "rg8"}');
  if (checksum && checksum !== crc32(pixels.length / (kind === STACKED ? 8 : 4), (at) => texelOf(kind, pixels, 4 * at))) {
    throw new RangeError("its pixels have changed since it was packed, as they do if an optimizer clears the colour of transparent ones: go back to the file that `pack` wrote");
  }
  if (text !== null) return;
  if (kind === RGBA && bands > 0 && range && !step) throw new RangeError('it is grey, so it holds no two 16-bit codes: read two 8-bit bands with {image: "rg8"}, and one with {image: "gray16"}');
  if (kind === RG8 && bands === 1 && !step) throw new RangeError('it has one band, and a wind map has two: read it with {image: "gray16"}');
  if (kind === RGBA && range && !step && share((at) => pixels[at + 2] !== pixels[2] || pixels[at + 3] !== pixels[3]) === 0) {
    throw new RangeError('its blue and alpha never vary: if it is an 8-bit wind map, give {image: "rg8"}, and otherwise its step');
  }
  /** @type {(as: number, at: number) => boolean} */
  const isEarthly = (as, at) => Math.abs(heightOf(as, (pixels[at] << 16) | (pixels[at + 1] << 8) | pixels[at + 2]) - 40000) <= 60000;
  const other = TERRAIN_RGB + TERRARIUM - kind;
  const isHeight = (/** @type {number} */ at) => pixels[at + 3] !== 0 && (kind === TERRAIN_RGB || pixels[at] !== 0);
  if (isTerrain(kind) && 2 * share((at) => isHeight(at) && !isEarthly(kind, at) && isEarthly(other, at)) > share(isHeight)) {
    throw new RangeError(`it has heights that no terrain has: read it as ${kind === TERRARIUM ? "terrain-rgb" : "terrarium"}`);
  }
}

/** The four bytes that the checksum has for a pixel, whatever an optimizer has left under a gap.
 * @type {(kind: number, pixels: Uint8Array, at: number) => number} */
function texelOf(kind, pixels, at) {
  const [r, g, b, a, below] = [pixels[at], pixels[at + 1], pixels[at + 2], pixels[at + 3], at + pixels.length / 2];
  if (kind === GRAY_ALPHA) return (r << 24) | (a << 16);
  if (kind !== RGBA && a < (kind === RG8 ? 255 : 1)) return kind === GRAY16 ? 0xffff0000 : 0;
  if (kind === STACKED) return (r << 24) | (pixels[below] << 16) | (g << 8) | pixels[below + 1];
  const low = kind === RGBA ? (b << 8) | a : kind === RGB24 ? (b << 8) | 255 : kind === RG8 ? 255 : isTerrain(kind) ? b << 8 : 0;
  return (r << 24) | (g << 16) | low;
}

/**
 * The array in an image's RGBA pixels, with NaN for no data. They may come from a 2D canvas only if
 * the image has no codes in alpha: it corrupts those.
 * @param {import("./arrays.js").Bytes} source the whole image, and no more
 * @param {Meaning} png what `loadPng` gave
 * @returns {Float32Array | Float64Array} the wider, if its steps are too fine for the other
 */
export function decodePixels(source, { shape, format, raster, range }) {
  if (!format && !raster) throw new TypeError("the pixels need a format or a raster: pass what `loadPng` gave");
  const [pixels, count] = [bytesOf(source, "pixels"), shape.reduce((count, length) => count * length, 1)];
  const bytes = raster?.image ? (raster.image === RG8 ? 2 : 4) * count : 4 * rgbaPixels(shape, count, format);
  if (pixels.length !== bytes) throw new RangeError(`shape ${shape} takes ${bytes} bytes, and there are ${pixels.length}: read the image at its own size`);
  if (!raster) {
    const direction = directionOf(format);
    const codes = direction ? Uint8Array.from(pixels).subarray(0, (count / direction.numbers) * direction.bytes) : pixels;
    return decode(codes, format ?? undefined).slice(0, count);
  }
  const { low, quantum, nodata, image: kind } = raster;
  const ends = range ?? low.map((start, i) => [start, start + topCode(kind) * quantum[i]]);
  const isFine = !isTerrain(kind) && ends.some((pair, i) => Math.max(...pair.map(Math.abs)) * 1e-6 > quantum[i]);
  return new (isFine ? Float64Array : Float32Array)(count).map((_, i) => {
    const high = kind === RGBA ? 2 * i : kind === STACKED || kind === RG8 ? 2 * i - (i % 2) : 4 * i;
    const alpha = pixels[high + 3 - (high % 4)];
    if (kind !== RGBA && kind !== GRAY_ALPHA && alpha < (kind === RG8 ? 255 : 1)) return NaN;
    if (kind === RG8) return low[i % 2] + pixels[high] * quantum[i % 2];
    if (isTerrain(kind) || kind === RGB24) {
      const code = (pixels[high] << 16) | (pixels[high + 1] << 8) | pixels[high + 2];
      if (kind === RGB24) return low[0] + code * quantum[0];
      return code === 0xffffff || (kind === TERRARIUM && pixels[high] === 0) ? NaN : heightOf(kind, code);
    }
    const code = (pixels[high] << 8) | pixels[high + (kind === STACKED ? 2 * count : kind === GRAY_ALPHA ? 3 : 1)];
    return code === nodata[i % 2] ? NaN : low[i % 2] + code * quantum[i % 2];
  });
}

/** A field keeps its own size, and any other array is a near square. @type {(shape: number[], count: number, format: string | null) => number} */
function rgbaPixels(shape, count, format) {
  const { numbers, bytes } = directionOf(format) ?? { numbers: 2, bytes: 4 };
  const texels = Math.max(Math.ceil((count * bytes) / numbers / 4), 1);
  if (shape.length === 3 && shape[2] === numbers && (shape[1] * bytes) % 4 === 0 && count > 0) return texels;
  const width = Math.ceil(Math.sqrt(texels));
  return width * Math.ceil(texels / width);
}
