// Lossless WebP, by the decoder that the command uses. It is loaded when the first such file is met.

import { base64 } from "./wasm/webp.js";
import { instantiate } from "./wasm.js";

const [FILE, PIXELS] = [1, 2];
const wasm = await instantiate(base64);

/** @type {(file: Uint8Array) => {width: number, height: number, pixels: Uint8Array<ArrayBuffer>}} */
export function readWebp(file) {
  wasm.reserve(FILE, file.length).set(file);
  const width = wasm.call("decode");
  const pixels = wasm.read(PIXELS).slice();
  return { width, height: pixels.length / 4 / width, pixels };
}
