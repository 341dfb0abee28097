// The calling convention of the modules that `js/wasm` builds: numbered slots of bytes, and functions on them.

/**
 * @typedef {object} Instance
 * @property {(slot: number, bytes: number) => Uint8Array} reserve sizes a slot, and gives it until the next call
 * @property {(slot: number) => Uint8Array} read
 * @property {(name: string, ...numbers: number[]) => number} call throws what the module refuses
 */

/** Where a function that gives a negative number has left its reason. */
const MESSAGE = 0;

/** @type {(base64: string) => Promise<Instance>} */
export async function instantiate(base64) {
  const gzipped = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  const { instance } = await WebAssembly.instantiate(await new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  const functions = /** @type {Record<string, (...numbers: number[]) => number>} */ (instance.exports);
  const read = (/** @type {number} */ slot) => new Uint8Array(memory.buffer, functions.address(slot) >>> 0, functions.length(slot));
  /** @type {Instance["call"]} */
  const call = (name, ...numbers) => {
    const result = functions[name](...numbers);
    if (result < 0) throw new RangeError(new TextDecoder().decode(read(MESSAGE).slice()));
    return result;
  };
  /** @type {Instance["reserve"]} */
  const reserve = (slot, bytes) => {
    call("reserve", slot, bytes);
    return read(slot);
  };
  return { read, call, reserve };
}
