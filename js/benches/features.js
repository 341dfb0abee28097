// The same as benches/features/time.rs, through the npm package. It prints nothing for a kernel that the package lacks on the CPU.

import { readFileSync } from "node:fs";

import { decode, encode } from "../src/codec.js";
import { runKernel } from "../src/cpu.js";
import { arrayOf, portsOf } from "../src/ports.js";

const [name, parameters, ...files] = process.argv.slice(2);
// Its matrices are column-major, which costs the same.
const id = name.replace("-rows", "");
const bytes = (/** @type {number} */ port) => new Uint8Array(readFileSync(files[3 * port])).buffer;

/** @returns {(() => unknown) | undefined} */
function prepare() {
  const [operation, format] = /** @type {[string, any]} */ (id.split("/"));
  const [first, [min, max]] = [bytes(0), parameters.split(" ").map(Number)];
  if (operation === "pack") return () => encode(new Float32Array(first), format);
  if (operation === "unpack") return () => decode(new Uint8Array(first), format);
  if (/^(pack|unpack|normalize|length)|\/d(mat|vec)/.test(id)) return undefined;
  const ports = portsOf(/** @type {any} */ (id)).filter((port) => !port.isOutput);
  const inputs = Object.fromEntries(ports.map((port, at) => [port.name, new (arrayOf(port))(bytes(at))]));
  return () => runKernel(/** @type {any} */ (id), inputs, parameters ? { min, max } : {});
}

const work = prepare();
if (work) {
  // Long enough for the compiler to warm up.
  const end = performance.now() + 40;
  let least = Infinity;
  for (let [calls, turns] = [1, 0]; turns < 2 || performance.now() < end; ) {
    const start = performance.now();
    for (let call = 0; call < calls; call++) work();
    const time = performance.now() - start;
    least = Math.min(least, time / calls);
    if (time < 1) calls *= 2;
    else turns++;
  }
  console.log(least / 1000);
}
