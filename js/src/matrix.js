// The matrix kernels on your own GPUDevice. Matrices are column-major, as in WebGPU and three.js.

import { checkInputs } from "./ports.js";
import { KERNELS, PIECES } from "./shaders/kernels.js";
import { wgsl } from "./shaders/linalg.js";

const WORKGROUP_SIZE = 64;
/** The library's `SP_DEFAULT_RCOND`: the inverse, wherever there clearly is one. */
const DEFAULT_RCOND = -1;
const LARGEST = 3.4e38;

/** @typedef {{rcond?: number, min?: number, max?: number}} Options the cut-off of `pinv`, and the limits of `clamp` */

/** @type {WeakMap<GPUDevice, Map<string, GPUComputePipeline>>} */
const pipelines = new WeakMap();

/** @type {(id: string) => (typeof KERNELS)[string]} */
function find(id) {
  if (Object.hasOwn(KERNELS, id)) return KERNELS[id];
  throw new RangeError(`no kernel has the id "${id}": choose from ${Object.keys(KERNELS).join(", ")}`);
}

/** @type {(device: GPUDevice, id: string) => GPUComputePipeline} */
function compile(device, id) {
  const known = pipelines.get(device) ?? new Map();
  if (!known.has(id)) {
    const code = wgsl + find(id).pieces.map((piece) => PIECES[piece]).join("");
    known.set(id, device.createComputePipeline({ label: id, layout: "auto", compute: { module: device.createShaderModule({ code }) } }));
    pipelines.set(device, known);
  }
  return known.get(id);
}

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
export function bindKernel(device, id, buffers, { count, rcond, min, max }) {
  if (!Number.isInteger(count) || count < 0) throw new RangeError(`${id}: the count must be a whole number, not ${count}`);
  if (rcond !== undefined && !(rcond >= 0 && rcond < 3e38)) throw new RangeError(`${id}: rcond must be finite and not negative, not ${rcond}`);
  const { ports, hasLimits } = find(id);
  const limits = [Math.max(min ?? -LARGEST, -LARGEST), Math.min(max ?? LARGEST, LARGEST)];
  if (hasLimits && !((min ?? max) !== undefined && limits[0] <= limits[1])) throw new RangeError(`${id}: give min, max or both, in that order of size`);
  const resources = ports.map(({ name, bytes, isOutput, isList }) => {
    const [buffer, size] = [buffers[name], bytes * (isList ? Math.max(1, Math.floor(buffers[name]?.size / bytes)) : count)];
    const refuse = (/** @type {string} */ cause) => new RangeError(`${id}: \`${name}\` ${cause}`);
    if (!buffer) throw refuse(`is missing: the ports are ${ports.map((port) => port.name).join(", ")}`);
    if (!(buffer.usage & GPUBufferUsage.STORAGE)) throw refuse("lacks STORAGE usage");
    if (buffer.size < size) throw refuse(`needs ${size} bytes, and has ${buffer.size}`);
    if (size > device.limits.maxStorageBufferBindingSize) throw refuse(`needs ${size} bytes, more than this device binds: split the batch`);
    if (isOutput && ports.some((port) => port.name !== name && buffers[port.name] === buffer)) throw refuse("is written, and needs a buffer of its own");
    return { buffer, size };
  });
  if (count === 0) return () => {};

  const groups = Math.ceil(count / WORKGROUP_SIZE);
  const rows = Math.ceil(groups / device.limits.maxComputeWorkgroupsPerDimension);
  const columns = Math.ceil(groups / rows);
  const launch = device.createBuffer({ size: 64, usage: GPUBufferUsage.UNIFORM, mappedAtCreation: true });
  const words = launch.getMappedRange();
  new Uint32Array(words).set([columns, rows, 1, count]);
  new Float32Array(words)[7] = hasLimits ? limits[0] : (rcond ?? DEFAULT_RCOND);
  new Float32Array(words)[13] = limits[1];
  launch.unmap();
  const pipeline = compile(device, id);
  const entries = [{ buffer: launch }, ...resources].map((resource, binding) => ({ binding, resource }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(columns, rows);
  };
}

/**
 * Runs a kernel on arrays, and reads its outputs back.
 *
 * @param {GPUDevice} device
 * @param {string} id as for `bindKernel`
 * @param {Record<string, Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>>} inputs such as `{a}`. Sets and indices are `Uint32Array`s
 * @param {Options} [options]
 * @returns {Promise<Record<string, Float32Array>>} such as `{u, s, vt}`
 */
export async function runKernel(device, id, inputs, options) {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const { ports } = find(id);
  const count = Math.floor(inputs[ports[0].name]?.byteLength / ports[0].bytes);
  checkInputs(id, ports, inputs);
  /** @type {GPUBuffer[]} */
  const made = [];
  const make = (/** @type {number} */ size, /** @type {number} */ usage) => made[made.push(device.createBuffer({ size, usage })) - 1];
  try {
    const buffers = Object.fromEntries(ports.map(({ name, bytes, isOutput }) => [name, make(isOutput ? bytes * count : inputs[name].byteLength, STORAGE | COPY_SRC | COPY_DST)]));
    const record = bindKernel(device, id, buffers, { ...options, count });
    ports.filter((port) => !port.isOutput).forEach(({ name }) => device.queue.writeBuffer(buffers[name], 0, inputs[name]));
    device.pushErrorScope("validation");
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    record(pass);
    pass.end();
    const outputs = ports.filter((port) => port.isOutput).map(({ name }) => ({ name, copy: make(buffers[name].size, MAP_READ | COPY_DST) }));
    outputs.forEach(({ name, copy }) => encoder.copyBufferToBuffer(buffers[name], 0, copy, 0, copy.size));
    device.queue.submit([encoder.finish()]);
    const error = await device.popErrorScope();
    if (error) throw new Error(`${id}: the device failed: ${error.message}`);
    await Promise.all(outputs.map(({ copy }) => copy.mapAsync(GPUMapMode.READ)));
    return Object.fromEntries(outputs.map(({ name, copy }) => [name, new Float32Array(copy.getMappedRange().slice(0))]));
  } finally {
    made.forEach((buffer) => buffer.destroy());
  }
}
