export { decode, encode } from "./codec.js";
export { bindKernel, runKernel } from "./matrix.js";
export { loadPng } from "./png.js";
export { decodePixels } from "./raster.js";
export { toWebGLTexture, toWebGPUTexture } from "./textures.js";

/** @typedef {import("./raster.js").Description} Description */
/** @typedef {import("./shaders/manifest.js").Image} Image */
/** @typedef {import("./shaders/manifest.js").KernelId} KernelId */
/** @typedef {import("./png.js").PackedPng} PackedPng */
