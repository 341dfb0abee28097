/** @typedef {Pick<import("./png.js").PackedPng, "width" | "height" | "pixels">} Pixels */
/**
 * A texture to read with `texelFetch` or `NEAREST`. It leaves the context's state as it was.
 * @param {WebGLRenderingContext | WebGL2RenderingContext} gl
 * @param {Pixels} png
 * @returns {WebGLTexture}
 */
export function toWebGLTexture(gl: WebGLRenderingContext | WebGL2RenderingContext, { width, height, pixels }: Pixels): WebGLTexture;
/**
 * An `rgba8unorm` texture.
 * @param {GPUDevice} device
 * @param {Pixels} png
 * @returns {GPUTexture}
 */
export function toWebGPUTexture(device: GPUDevice, { width, height, pixels }: Pixels): GPUTexture;
export type Pixels = Pick<import("./png.js").PackedPng, "width" | "height" | "pixels">;
