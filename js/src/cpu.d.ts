/**
 * Runs a kernel on arrays, at once and on this thread. Matrices are column-major, as in three.js.
 *
 * @template {KernelId} Id
 * @param {Id} id such as `svd/mat3/direct`
 * @param {Inputs<Id>} inputs such as `{a}`. Sets and indices are `Uint32Array`s
 * @param {import("./ports.js").Options} [options]
 * @returns {Outputs<Id>} such as `{u, s, vt}`
 */
export function runKernel<Id extends KernelId>(id: Id, inputs: Inputs<Id>, options?: import("./ports.js").Options): Outputs<Id>;
import type { KernelId } from "./shaders/manifest.js";
import type { Inputs } from "./shaders/manifest.js";
import type { Outputs } from "./shaders/manifest.js";
