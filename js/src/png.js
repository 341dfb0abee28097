// A PNG from `sigmapack pack`, or a terrain tile or wind map, as its numbers and its intact pixels.

import { bytesOf } from "./arrays.js";
import { readPicture } from "./pixels.js";
import { decodePixels, interpret } from "./raster.js";

/**
 * @typedef {object} Contents
 * @property {number} width
 * @property {number} height
 * @property {Uint8Array<ArrayBuffer>} pixels RGBA, from the top row down, for a texture
 * @property {Float32Array | Float64Array} values the array, as `sigmapack unpack` gives it, with NaN for no data
 */

/** @typedef {Contents & import("./raster.js").Meaning} PackedPng */

const NEWEST_VERSION = 3;

/** @type {(source: string | URL | Blob | import("./arrays.js").Bytes) => Promise<Uint8Array<ArrayBuffer>>} */
async function fileOf(source) {
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (typeof source !== "string" && !(source instanceof URL)) return new Uint8Array(bytesOf(source, "the file"));
  const response = await fetch(source).catch((cause) => {
    throw new TypeError(`cannot fetch ${source}: ${cause.message}. For a file on disk, pass its bytes`, { cause });
  });
  if (!response.ok) throw new Error(`cannot fetch ${source}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * Reads a PNG or a lossless WebP, in a page, a worker or Node.
 * @param {string | URL | Blob | import("./arrays.js").Bytes} source an address to fetch, or the file itself
 * @param {import("./raster.js").Description} [fallback] for an image that does not describe itself
 * @returns {Promise<PackedPng>}
 */
export async function loadPng(source, fallback) {
  const picture = await readPicture(await fileOf(source));
  const description = picture.text === null ? fallback : JSON.parse(picture.text);
  if (!(description?.format || description?.image || description?.range)) {
    throw new TypeError("the image does not describe itself: pass the flags that `pack` printed, such as {image, range, step}");
  }
  if (description.version > NEWEST_VERSION) {
    throw new RangeError(`the PNG is in format version ${description.version}, and this reads up to ${NEWEST_VERSION}`);
  }
  const [{ width, height, pixels }, meaning] = [picture, interpret(description, picture)];
  return { width, height, pixels, values: decodePixels(pixels, meaning), ...meaning };
}
