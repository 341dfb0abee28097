// The matrix kernels on your own GPUDevice. Matrices are column-major, as in WebGPU and three.js.

import { arrayOf, checkInputs, parametersOf, portsOf } from "./ports.js";
import { PASSES, PIECES, SHADERS, WAVES } from "./shaders/kernels.js";

/** @import { Options } from "./ports.js" */
/** @import { Inputs, KernelId, Outputs } from "./shaders/manifest.js" */

const WORKGROUP_SIZE = 64;

/** @type {WeakMap<GPUDevice, Map<string, GPUComputePipeline>>} */
const pipelines = new WeakMap();

/** Shaders reach whole words. @type {(bytes: number) => number} */
const inWords = (bytes) => 4 * Math.ceil(bytes / 4);

/** @typedef {{buffer: GPUBuffer, size?: number, type: GPUBufferBindingType}} Binding */

/**
 * Binds a shader. The result dispatches it.
 *
 * @param {GPUDevice} device
 * @param {number[]} pieces
 * @param {Binding[]} bindings
 * @param {[number, number?]} grid
 * @returns {(pass: GPUComputePassEncoder) => void}
 */
function bind(device, pieces, bindings, grid) {
  const [known, key] = [pipelines.get(device) ?? new Map(), String(pieces)];
  if (!known.has(key)) {
    const entries = bindings.map(({ type }, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer: { type } }));
    const layout = device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
    const code = pieces.map((piece) => PIECES[piece]).join("");
    known.set(key, device.createComputePipeline({ label: "sigmapack", layout, compute: { module: device.createShaderModule({ code }) } }));
    pipelines.set(device, known);
  }
  const pipeline = known.get(key);
  const entries = bindings.map(({ buffer, size }, binding) => ({ binding, resource: { buffer, size } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(grid[0], grid[1]);
  };
}

/** The `SpLaunch` of a shader. @type {(device: GPUDevice, first: number[], parameters: Float32Array | Uint32Array) => Binding} */
function launch(device, first, parameters) {
  const buffer = device.createBuffer({ size: 64, usage: GPUBufferUsage.UNIFORM, mappedAtCreation: true });
  const words = new Uint32Array(buffer.getMappedRange());
  words.set(first);
  [words[7], words[13]] = new Uint32Array(parameters.buffer);
  buffer.unmap();
  return { buffer, type: "uniform" };
}

/**
 * A fit's passes take the sets a wave at a time, and share some scratch memory.
 *
 * @type {(device: GPUDevice, id: string, bindings: Record<string, Binding>, count: number) => (pass: GPUComputePassEncoder) => void}
 */
function bindPasses(device, id, bindings, count) {
  const items = Math.min(count, WAVES.items);
  const uniform = launch(device, [1, 1, 1, count], Uint32Array.of(items, WAVES.extras));
  /** @type {Binding} */
  const scratch = { buffer: device.createBuffer({ size: 16 * (2 + 19 * items + 7 * WAVES.extras), usage: GPUBufferUsage.STORAGE }), type: "storage" };
  /** @type {Record<string, number>} */
  const workgroups = { one: 1, items: Math.ceil(items / WORKGROUP_SIZE), many: WAVES.extras };
  const steps = PASSES[id].map(({ lanes, ports, pieces }) => bind(device, pieces, [uniform, ...ports.map((name) => bindings[name]), scratch], [workgroups[lanes]]));
  return (pass) => {
    for (let first = 0; first < count; first += items) {
      steps[first === 0 ? 0 : 1](pass);
      for (const at of WAVES.order) steps[at](pass);
    }
  };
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
    const [buffer, size] = [buffers[name], inWords(bytes * (isList ? Math.max(1, Math.floor(buffers[name]?.size / bytes)) : count))];
    const refuse = (/** @type {string} */ cause) => new RangeError(`${id}: \`${name}\` ${cause}`);
    if (!buffer) throw refuse(`is missing: the ports are ${ports.map((port) => port.name).join(", ")}`);
    if (!(buffer.usage & GPUBufferUsage.STORAGE)) throw refuse("lacks STORAGE usage");
    if (buffer.size < size) throw refuse(`needs ${size} bytes, and has ${buffer.size}`);
    if (size > device.limits.maxStorageBufferBindingSize) throw refuse(`needs ${size} bytes, more than this device binds: split the batch`);
    if (isOutput && ports.some((port) => port.name !== name && buffers[port.name] === buffer)) throw refuse("is written, and needs a buffer of its own");
    return /** @type {Binding} */ ({ buffer, size, type: isOutput ? "storage" : "read-only-storage" });
  });
  if (count === 0) return () => {};
  if (id in PASSES) return bindPasses(device, id, Object.fromEntries(ports.map(({ name }, at) => [name, resources[at]])), count);

  const groups = Math.ceil(count / WORKGROUP_SIZE);
  const rows = Math.ceil(groups / device.limits.maxComputeWorkgroupsPerDimension);
  const columns = Math.ceil(groups / rows);
  return bind(device, SHADERS[id], [launch(device, [columns, rows, 1, count], Float32Array.from(parameters)), ...resources], [columns, rows]);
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
    const buffers = Object.fromEntries(ports.map(({ name, bytes, isOutput }) => [name, make(inWords(isOutput ? bytes * count : arrays[name].byteLength), STORAGE | COPY_SRC | COPY_DST)]));
    const record = bindKernel(device, id, /** @type {any} */ (buffers), { ...options, count });
    for (const { name } of ports.filter((port) => !port.isOutput)) {
      const array = arrays[name];
      device.queue.writeBuffer(buffers[name], 0, array.byteLength % 4 ? Int16Array.from({ length: array.length + 1 }, (_, at) => array[at]) : array);
    }
    device.pushErrorScope("validation");
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    record(pass);
    pass.end();
    const outputs = ports.filter((port) => port.isOutput).map((port) => ({ ...port, copy: make(buffers[port.name].size, MAP_READ | COPY_DST) }));
    outputs.forEach(({ name, copy }) => encoder.copyBufferToBuffer(buffers[name], 0, copy, 0, copy.size));
    device.queue.submit([encoder.finish()]);
    const error = await device.popErrorScope();
    if (error) throw new Error(`${id}: the device failed: ${error.message}`);
    await Promise.all(outputs.map(({ copy }) => copy.mapAsync(GPUMapMode.READ)));
    return /** @type {Outputs<Id>} */ (Object.fromEntries(outputs.map((port) => [port.name, new (arrayOf(port))(port.copy.getMappedRange().slice(0, count * port.bytes))])));
  } finally {
    made.forEach((buffer) => buffer.destroy());
  }
}
