/**
 * Binds a kernel to storage buffers once. The result records it into a compute pass, on every frame,
 * and replaces that pass's pipeline and bind group 0.
 *
 * @template {KernelId} Id
 * @param {GPUDevice} device
 * @param {Id} id such as `svd/mat3/direct` or `polar/mat3a`, as in `sigmapack shader --manifest`
 * @param {Record<keyof Inputs<Id> | keyof Outputs<Id>, GPUBuffer>} bound a buffer for each port, such as `{a, u, s, vt}`
 * @param {{count: number} & Options} options with the number of items
 * @returns {(pass: GPUComputePassEncoder) => void}
 */
export function bindKernel<Id extends KernelId>(device: GPUDevice, id: Id, bound: Record<keyof Inputs<Id> | keyof Outputs<Id>, GPUBuffer>, { count, ...options }: {
    count: number;
} & Options): (pass: GPUComputePassEncoder) => void;
/**
 * Runs a kernel on arrays, and reads its outputs back.
 *
 * @template {KernelId} Id
 * @param {GPUDevice} device
 * @param {Id} id as for `bindKernel`
 * @param {Inputs<Id>} inputs such as `{a}`. Sets and indices are `Uint32Array`s
 * @param {Options} [options]
 * @returns {Promise<Outputs<Id>>} such as `{u, s, vt}`
 */
export function runKernel<Id extends KernelId>(device: GPUDevice, id: Id, inputs: Inputs<Id>, options?: Options): Promise<Outputs<Id>>;
export type Binding = {
    buffer: GPUBuffer;
    size?: number;
    type: GPUBufferBindingType;
};
import type { KernelId } from "./shaders/manifest.js";
import type { Inputs } from "./shaders/manifest.js";
import type { Outputs } from "./shaders/manifest.js";
import type { Options } from "./ports.js";
