export function readPicture(file: Uint8Array<ArrayBuffer>): Promise<Picture>;
export type Picture = {
    width: number;
    height: number;
    /**
     * RGBA. A 16-bit grey has its high byte in RGB and its low byte in alpha
     */
    pixels: Uint8Array<ArrayBuffer>;
    is16Bit: boolean;
    /**
     * of a grey: two if it has alpha, which is how GDAL writes any two. Zero for colour
     */
    bands: number;
    /**
     * of a 16-bit grey
     */
    transparentCode: number | null;
    /**
     * of the `sigmapack` chunk
     */
    text: string | null;
};
