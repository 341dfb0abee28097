/**
 * Fetches and decodes a PNG with its bytes intact, and tells what they mean.
 * @param {string | URL | Blob} source
 * @param {Description} [fallback] for a PNG that does not describe itself
 * @returns {Promise<PackedPng>}
 */
export function loadPng(source: string | URL | Blob, fallback?: Description): Promise<PackedPng>;
/**
 * A texture to read with `texelFetch` or `NEAREST`. It leaves the context's state as it was.
 * @param {WebGLRenderingContext | WebGL2RenderingContext} gl
 * @param {PackedPng} png
 * @returns {WebGLTexture}
 */
export function toWebGLTexture(gl: WebGLRenderingContext | WebGL2RenderingContext, { bitmap }: PackedPng): WebGLTexture;
/**
 * An `rgba8unorm` texture.
 * @param {GPUDevice} device
 * @param {PackedPng} png
 * @returns {GPUTexture}
 */
export function toWebGPUTexture(device: GPUDevice, { bitmap }: PackedPng): GPUTexture;
/**
 * The array in a PNG's RGBA pixels, with NaN for no data. They may come from a 2D canvas only if
 * the image is `opaque`, `terrain-rgb` or `terrarium`: it corrupts whatever has alpha.
 * @param {import("./arrays.js").Bytes} source the whole image, and no more
 * @param {Omit<PackedPng, "bitmap">} png
 * @returns {Float32Array | Float64Array} the wider, if its steps are too fine for the other
 */
export function decodePixels(source: import("./arrays.js").Bytes, { shape, format, raster }: Omit<PackedPng, "bitmap">): Float32Array | Float64Array;
/**
 * What a PNG's codes mean, as in its metadata and in the flags of `unpack`.
 */
export type Description = {
    /**
     * one of the 16-bit formats, or two
     */
    format?: string | undefined;
    image?: "opaque" | "rgba" | "gray16" | "terrain-rgb" | "terrarium" | undefined;
    /**
     * [low, high], once or for each component
     */
    range?: number[][] | undefined;
    /**
     * likewise
     */
    step?: number[] | undefined;
    /**
     * of the array
     */
    shape?: number[] | undefined;
};
/**
 * The members of the shader library's `SpRaster`.
 */
export type Raster = {
    low: number[];
    quantum: number[];
    nodata: number[];
    image: number;
};
export type PackedPng = {
    /**
     * its pixels, neither premultiplied nor colour-managed
     */
    bitmap: ImageBitmap;
    /**
     * of the array
     */
    shape: number[];
    /**
     * for `sp_texel_decode`, if it is in a format
     */
    format: string | null;
    /**
     * for `sp_raster_sample`, if it is not
     */
    raster: Raster | null;
    /**
     * [low, high] for each of two components, if it is fitted
     */
    range: number[][] | null;
};
