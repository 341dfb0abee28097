/**
 * Binds a kernel to storage buffers once. The result records it into a compute pass, on every frame,
 * and replaces that pass's pipeline and bind group 0.
 *
 * @param {GPUDevice} device
 * @param {string} id such as `svd/mat3/direct` or `polar/mat3a`, as in `sigmapack shader --manifest`
 * @param {Record<string, GPUBuffer>} buffers one for each port, such as `{a, u, s, vt}`
 * @param {{count: number} & Options} options with the number of items
 * @returns {(pass: GPUComputePassEncoder) => void}
 */
export function bindKernel(device: GPUDevice, id: string, buffers: Record<string, GPUBuffer>, { count, rcond, min, max }: {
    count: number;
} & Options): (pass: GPUComputePassEncoder) => void;
/**
 * Runs a kernel on arrays, and reads its outputs back.
 *
 * @param {GPUDevice} device
 * @param {string} id as for `bindKernel`
 * @param {Record<string, Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>>} inputs such as `{a}`. Sets and indices are `Uint32Array`s
 * @param {Options} [options]
 * @returns {Promise<Record<string, Float32Array>>} such as `{u, s, vt}`
 */
export function runKernel(device: GPUDevice, id: string, inputs: Record<string, Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>>, options?: Options): Promise<Record<string, Float32Array>>;
/**
 * the cut-off of `pinv`, and the limits of `clamp`
 */
export type Options = {
    rcond?: number;
    min?: number;
    max?: number;
};
