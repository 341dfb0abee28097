// The matrix kernels with no GPU: sigmapack's CPU twins, as WebAssembly with SIMD.

import { arrayOf, checkInputs, parametersOf, portsOf } from "./ports.js";
import { base64 } from "./wasm/cpu.js";
import { instantiate } from "./wasm.js";

/** @import { Inputs, KernelId, Outputs } from "./shaders/manifest.js" */

/** The items that pass through the module's memory at a time, which keeps them in the cache. */
const PIECE = 2048;
const [ID, FIRST_PORT] = [0, 1];
const wasm = await instantiate(base64);

/** @type {Map<string, number>} */
const handles = new Map();

/** @type {(id: string) => number} */
function handleOf(id) {
  if (!handles.has(id)) {
    wasm.reserve(ID, id.length).set(new TextEncoder().encode(id));
    handles.set(id, wasm.call("find"));
  }
  return /** @type {number} */ (handles.get(id));
}

/**
 * Runs a kernel on arrays, at once and on this thread. Matrices are column-major, as in three.js.
 *
 * @template {KernelId} Id
 * @param {Id} id such as `svd/mat3/direct`
 * @param {Inputs<Id>} inputs such as `{a}`. Sets and indices are `Uint32Array`s
 * @param {import("./ports.js").Options} [options]
 * @returns {Outputs<Id>} such as `{u, s, vt}`
 */
export function runKernel(id, inputs, options = {}) {
  const [ports, parameters, count] = [portsOf(id), parametersOf(id, options), checkInputs(id, inputs)];
  const given = /** @type {Record<string, Float32Array | Uint32Array>} */ (inputs);
  const arrays = ports.map((port) => (port.isOutput ? new (arrayOf(port))(new ArrayBuffer(count * port.bytes)) : given[port.name]));
  const whole = arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  const handle = handleOf(id);
  ports.forEach(({ isList }, port) => isList && wasm.reserve(FIRST_PORT + port, whole[port].length).set(whole[port]));
  for (let first = 0; first < count; first += PIECE) {
    const pieces = ports.map(({ bytes }, port) => whole[port].subarray(first * bytes, (first + PIECE) * bytes));
    for (const [port, { isList, isOutput }] of ports.entries()) {
      const slot = isList ? null : wasm.reserve(FIRST_PORT + port, pieces[port].length);
      if (!isOutput) slot?.set(pieces[port]);
    }
    wasm.call("run", handle, ...parameters);
    ports.forEach(({ isOutput }, port) => isOutput && pieces[port].set(wasm.read(FIRST_PORT + port)));
  }
  return /** @type {Outputs<Id>} */ (Object.fromEntries(ports.flatMap(({ name, isOutput }, port) => (isOutput ? [[name, arrays[port]]] : []))));
}
