export function interpret(description: Description, picture: import("./pixels.js").Picture): Meaning;
/**
 * The array in an image's RGBA pixels, with NaN for no data. They may come from a 2D canvas only if
 * the image has no codes in alpha: it corrupts those.
 * @param {import("./arrays.js").Bytes} source the whole image, and no more
 * @param {Meaning} png what `loadPng` gave
 * @returns {Float32Array | Float64Array} the wider, if its steps are too fine for the other
 */
export function decodePixels(source: import("./arrays.js").Bytes, { shape, format, raster, range }: Meaning): Float32Array | Float64Array;
/**
 * What an image's codes mean, as in its metadata and in the flags of `unpack`.
 */
export type Description = {
    /**
     * one of the 16-bit formats, or two, or a format of directions
     */
    format?: string | undefined;
    image?: import("./shaders/manifest.js").Image | undefined;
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
    /**
     * whether any code has a byte other than 255 in alpha
     */
    uses_alpha?: boolean | undefined;
    /**
     * the checksum of the codes
     */
    crc32?: string | undefined;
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
export type Meaning = {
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
