export { loadPng } from "./png.js";
export { decodePixels } from "./raster.js";
export type Description = import("./raster.js").Description;
export type Image = import("./shaders/manifest.js").Image;
export type KernelId = import("./shaders/manifest.js").KernelId;
export type PackedPng = import("./png.js").PackedPng;
export { decode, encode } from "./codec.js";
export { bindKernel, runKernel } from "./matrix.js";
export { toWebGLTexture, toWebGPUTexture } from "./textures.js";
