// The matrix kernels on your own GPUDevice. Matrices are column-major, as in WebGPU and three.js.

import { checkInputs, parametersOf, portsOf } from "./ports.js";
import { PIECES, SHADERS } from "./shaders/kernels.js";
import { wgsl } from "./shaders/linalg.js";

/** @import { Options } from "./ports.js" */
/** @import { Inputs, KernelId, Outputs } from "./shaders/manifest.js" */

const WORKGROUP_SIZE = 64;

/** @type {WeakMap<GPUDevice, Map<string, GPUComputePipeline>>} */
const pipelines = new WeakMap();

/** @type {(device: GPUDevice, id: string) => GPUComputePipeline} */
function compile(device, id) {
  const known = pipelines.get(device) ?? new Map();
  if (!known.has(id)) {
    const code = wgsl + SHADERS[id].map((piece) => PIECES[piece]).join("");
    known.set(id, device.createComputePipeline({ label: id, layout: "auto", compute: { module: device.createShaderModule({ code }) } }));
    pipelines.set(device, known);
  }
  return known.get(id);
}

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
export function bindKernel(device, id, bound, { count, ...options }) {
  if (!Number.isInteger(count) || count < 0) throw new RangeError(`${id}: the count must be a whole number, not ${count}`);
  const [ports, parameters] = [portsOf(id), parametersOf(id, options)];
  const buffers = /** @type {Record<string, GPUBuffer>} */ (bound);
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
  [new Float32Array(words)[7], new Float32Array(words)[13]] = parameters;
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
 * @template {KernelId} Id
 * @param {GPUDevice} device
 * @param {Id} id as for `bindKernel`
 * @param {Inputs<Id>} inputs such as `{a}`. Sets and indices are `Uint32Array`s
 * @param {Options} [options]
 * @returns {Promise<Outputs<Id>>} such as `{u, s, vt}`
 */
export async function runKernel(device, id, inputs, options) {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const [ports, count] = [portsOf(id), checkInputs(id, inputs)];
  const arrays = /** @type {Record<string, Float32Array<ArrayBuffer>>} */ (inputs);
  /** @type {GPUBuffer[]} */
  const made = [];
  const make = (/** @type {number} */ size, /** @type {number} */ usage) => made[made.push(device.createBuffer({ size, usage })) - 1];
  try {
    const buffers = Object.fromEntries(ports.map(({ name, bytes, isOutput }) => [name, make(isOutput ? bytes * count : arrays[name].byteLength, STORAGE | COPY_SRC | COPY_DST)]));
    const record = bindKernel(device, id, /** @type {any} */ (buffers), { ...options, count });
    ports.filter((port) => !port.isOutput).forEach(({ name }) => device.queue.writeBuffer(buffers[name], 0, arrays[name]));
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
    return /** @type {Outputs<Id>} */ (Object.fromEntries(outputs.map(({ name, copy }) => [name, new Float32Array(copy.getMappedRange().slice(0))])));
  } finally {
    made.forEach((buffer) => buffer.destroy());
  }
}
