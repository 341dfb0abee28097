// A PNG from `sigmapack pack`, or a terrain tile, as a texture with its bytes intact.

import { bytesOf } from "./arrays.js";
import { findText, splitGray16, takeTransparentCode } from "./chunks.js";
import { decode } from "./codec.js";

/**
 * What a PNG's codes mean, as in its metadata and in the flags of `unpack`.
 * @typedef {object} Description
 * @property {string} [format] one of the 16-bit formats, or two
 * @property {"rgba" | "opaque" | "gray16" | "terrain-rgb" | "terrarium"} [image]
 * @property {number[][]} [range] [low, high], once or for each component
 * @property {number[]} [step] likewise
 * @property {number[]} [shape] of the array
 */

/**
 * The members of the shader library's `SpRaster`.
 * @typedef {{low: number[], quantum: number[], nodata: number[], image: number}} Raster
 */

/**
 * @typedef {object} PackedPng
 * @property {ImageBitmap} bitmap its pixels, neither premultiplied nor colour-managed
 * @property {number[]} shape of the array
 * @property {string | null} format for `sp_texel_decode`, if it is in a format
 * @property {Raster | null} raster for `sp_raster_sample`, if it is not
 * @property {number[][] | null} range [low, high] for each of two components, if it is fitted
 */

/** The library's `SP_..._IMAGE` constants. */
const [RGBA, OPAQUE, STACKED, GRAY16, GRAY_ALPHA, TERRAIN_RGB, TERRARIUM] = [0, 1, 2, 3, 4, 5, 6];

const NEWEST_VERSION = 2;

/**
 * Fetches and decodes a PNG with its bytes intact, and tells what they mean.
 * @param {string | URL | Blob} source
 * @param {Description} [fallback] for a PNG that does not describe itself
 * @returns {Promise<PackedPng>}
 */
export async function loadPng(source, fallback) {
  const response = source instanceof Blob ? new Response(source) : await fetch(source);
  if (!response.ok) throw new Error(`cannot fetch ${source}: status ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const text = await findText(bytes);
  /** @type {(Description & {version?: number}) | undefined} */
  const description = text === null ? fallback : JSON.parse(text);
  if (!(description?.format || description?.image || description?.range)) throw new TypeError("the PNG does not describe itself: pass the flags that `pack` printed, such as {image, range, step}");
  if ((description.version ?? 0) > NEWEST_VERSION) {
    throw new RangeError(`the PNG is in format version ${description.version}, and this reads up to ${NEWEST_VERSION}`);
  }
  const isSplit = splitGray16(bytes);
  if (isSplit && description.image !== "gray16") throw new TypeError("the PNG is a 16-bit grey, so its image is gray16");
  const transparent = isSplit ? takeTransparentCode(bytes) : null;
  const bitmap = await createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  const png = { bitmap, ...interpret(description, bitmap, isSplit) };
  if (transparent !== null) png.raster?.nodata.fill(transparent);
  return png;
}

/** @type {(description: Description, bitmap: ImageBitmap, isSplit: boolean) => Omit<PackedPng, "bitmap">} */
function interpret({ format, image = "rgba", range, step, shape }, { width, height }, isSplit) {
  const isPairs = shape ? shape.length === 3 && shape[2] === 2 : Math.max(range?.length ?? 0, step?.length ?? 0) === 2;
  const kinds = { rgba: RGBA, opaque: isPairs ? STACKED : OPAQUE, gray16: isSplit ? GRAY_ALPHA : GRAY16, "terrain-rgb": TERRAIN_RGB, terrarium: TERRARIUM };
  const kind = kinds[image];
  if (kind === undefined) throw new RangeError(`unknown image "${image}": choose from ${Object.keys(kinds).join(", ")}`);
  const cells = kind === RGBA ? [height, width, 2] : kind === STACKED ? [height / 2, width, 2] : [height, width];
  const squeezed = (/** @type {number[]} */ lengths) => String(lengths.filter((length) => length !== 1));
  if (shape && (kind !== RGBA || isPairs) && squeezed(shape) !== squeezed(cells)) {
    throw new RangeError(`the PNG is ${width}x${height}, which shape ${shape} was not packed as: was it cropped or resized?`);
  }
  const plain = { shape: shape ?? cells, format: null, raster: null, range: null };
  if (kind >= TERRAIN_RGB) return { ...plain, raster: { low: [0, 0], quantum: [0, 0], nodata: [0, 0], image: kind } };
  if (kind === RGBA && !range && format) return { ...plain, format };
  if (!range) throw new TypeError(`the ${image} image needs a range${kind === RGBA ? " or a format" : ""}`);

  const ranges = [range[0], range[1] ?? range[0]];
  const quantum = ranges.map(([low, high], i) => step?.[i] ?? step?.[0] ?? (high - low) / 65535);
  // The top code stands for no data, unless the range reaches it.
  const nodata = ranges.map(([low, high], i) => (Math.round((high - low) / quantum[i]) < 65535 ? 65535 : 65536));
  return { ...plain, range: ranges, raster: { low: ranges.map(([low]) => low), quantum, nodata, image: kind } };
}

/**
 * A texture to read with `texelFetch` or `NEAREST`. It leaves the context's state as it was.
 * @param {WebGLRenderingContext | WebGL2RenderingContext} gl
 * @param {PackedPng} png
 * @returns {WebGLTexture}
 */
export function toWebGLTexture(gl, { bitmap }) {
  checkSize(bitmap, gl.getParameter(gl.MAX_TEXTURE_SIZE));
  const [texture, earlier] = [gl.createTexture(), gl.getParameter(gl.TEXTURE_BINDING_2D)];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  gl.bindTexture(gl.TEXTURE_2D, earlier);
  return texture;
}

/**
 * An `rgba8unorm` texture.
 * @param {GPUDevice} device
 * @param {PackedPng} png
 * @returns {GPUTexture}
 */
export function toWebGPUTexture(device, { bitmap }) {
  checkSize(bitmap, device.limits.maxTextureDimension2D);
  const { TEXTURE_BINDING, COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const [size, usage] = [[bitmap.width, bitmap.height], TEXTURE_BINDING | COPY_SRC | COPY_DST | RENDER_ATTACHMENT];
  const texture = device.createTexture({ size, usage, format: "rgba8unorm" });
  device.queue.copyExternalImageToTexture({ source: bitmap }, { texture, premultipliedAlpha: false }, size);
  return texture;
}

/** @type {(bitmap: ImageBitmap, limit: number) => void} */
function checkSize({ width, height }, limit) {
  if (Math.max(width, height) > limit) throw new RangeError(`the PNG is ${width}x${height}, and this device's textures end at ${limit}`);
}

/**
 * The array in a PNG's RGBA pixels, with NaN for no data. They may come from a 2D canvas only if
 * the image is `opaque`, `terrain-rgb` or `terrarium`: it corrupts whatever has alpha.
 * @param {import("./arrays.js").Bytes} source the whole image, and no more
 * @param {Omit<PackedPng, "bitmap">} png
 * @returns {Float32Array | Float64Array} the wider, if its steps are too fine for the other
 */
export function decodePixels(source, { shape, format, raster }) {
  if (!format && !raster) throw new TypeError("the pixels need a format or a raster: pass what `loadPng` gave");
  const [pixels, count] = [bytesOf(source, "pixels"), shape.reduce((count, length) => count * length, 1)];
  const bytes = 4 * (raster?.image ? count : rgbaPixels(shape, count));
  if (pixels.length !== bytes) throw new RangeError(`shape ${shape} takes ${bytes} bytes, and there are ${pixels.length}: read the image at its own size`);
  if (!raster) return decode(pixels, format ?? undefined).slice(0, count);
  const { low, quantum, nodata, image: kind } = raster;
  const isFine = kind < TERRAIN_RGB && low.some((start, i) => Math.max(Math.abs(start), Math.abs(start + 65535 * quantum[i])) > 1e6 * quantum[i]);
  return new (isFine ? Float64Array : Float32Array)(count).map((_, i) => {
    const high = kind === RGBA ? 2 * i : kind === STACKED ? 2 * i - (i % 2) : 4 * i;
    if (kind !== RGBA && kind !== GRAY_ALPHA && pixels[high + 3 - (high % 4)] === 0) return NaN;
    if (kind >= TERRAIN_RGB) {
      const code = (pixels[high] << 16) | (pixels[high + 1] << 8) | pixels[high + 2];
      if (code === 0xffffff || (kind === TERRARIUM && pixels[high] === 0)) return NaN;
      return kind === TERRARIUM ? code / 256 - 32768 : (code - 100000) / 10;
    }
    const code = (pixels[high] << 8) | pixels[high + (kind === STACKED ? 2 * count : kind === GRAY_ALPHA ? 3 : 1)];
    return code === nodata[i % 2] ? NaN : low[i % 2] + code * quantum[i % 2];
  });
}

/** A field keeps its own size, and any other array is a near square. @type {(shape: number[], count: number) => number} */
function rgbaPixels(shape, count) {
  if (shape.length === 3 && shape[2] === 2 && count > 0) return count / 2;
  const texels = Math.max(Math.ceil(count / 2), 1);
  const width = Math.ceil(Math.sqrt(texels));
  return width * Math.ceil(texels / width);
}
