export type Description = import("./png.js").Description;
export type PackedPng = import("./png.js").PackedPng;
export { decode, encode } from "./codec.js";
export { bindKernel, runKernel } from "./matrix.js";
export { decodePixels, loadPng, toWebGLTexture, toWebGPUTexture } from "./png.js";
