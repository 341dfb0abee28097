export { decode, encode } from "./codec.js";
export { bindKernel, runKernel } from "./matrix.js";
export { decodePixels, loadPng, toWebGLTexture, toWebGPUTexture } from "./png.js";

/** @typedef {import("./png.js").Description} Description */
/** @typedef {import("./png.js").PackedPng} PackedPng */
