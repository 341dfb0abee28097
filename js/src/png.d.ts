/**
 * Reads a PNG or a lossless WebP, in a page, a worker or Node.
 * @param {string | URL | Blob | import("./arrays.js").Bytes} source an address to fetch, or the file itself
 * @param {import("./raster.js").Description} [fallback] for an image that does not describe itself
 * @returns {Promise<PackedPng>}
 */
export function loadPng(source: string | URL | Blob | import("./arrays.js").Bytes, fallback?: import("./raster.js").Description): Promise<PackedPng>;
export type Contents = {
    width: number;
    height: number;
    /**
     * RGBA, from the top row down, for a texture
     */
    pixels: Uint8Array<ArrayBuffer>;
    /**
     * the array, as `sigmapack unpack` gives it, with NaN for no data
     */
    values: Float32Array | Float64Array;
};
export type PackedPng = Contents & import("./raster.js").Meaning;
