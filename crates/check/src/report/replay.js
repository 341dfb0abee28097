// Runs a dumped case from the files in its page, and compares what comes back with what should.

/**
 * @typedef {{name: string, type: string, stride: number, offsets: number[], is_output: boolean, is_list: boolean}} Port
 * @typedef {{format: GPUTextureFormat, size: number[], origin: number[], row: number}} Texture
 * @typedef {{binding: number | null, is_uniform?: boolean, is_written?: boolean, scratch_bytes?: number, texture?: Texture,
 *   ports: Port[], input: string, expected: string, output?: string, leeway?: string}} Binding
 * @typedef {{shader: string, workgroups?: number[], bindings: number[]}} Pass
 * @typedef {{count: number, passed: boolean, bindings: Binding[], passes: Pass[], device: {name: string}}} Case
 */

const MOST_ITEMS_SHOWN = 5;
const ARRAYS = { f32: Float32Array, u32: Uint32Array, i32: Int32Array, u16: Uint16Array, i16: Int16Array, u8: Uint8Array };

/** @type {(name: string) => Uint8Array<ArrayBuffer>} */
function file(name) {
  const text = atob(document.querySelector(`[data-file="${name}"]`)?.textContent ?? "");
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

/** @type {(device: GPUDevice, binding: Binding) => GPUBuffer | GPUTexture} */
function upload(device, { input, texture, is_uniform, is_written, scratch_bytes }) {
  const data = scratch_bytes ? new Uint8Array(scratch_bytes) : file(input);
  if (!texture) {
    const { UNIFORM, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const buffer = device.createBuffer({ size: data.length, usage: (is_uniform ? UNIFORM : STORAGE) | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }
  const { TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const usage = (is_written ? STORAGE_BINDING | RENDER_ATTACHMENT : TEXTURE_BINDING) | COPY_SRC | COPY_DST;
  const made = device.createTexture({ format: texture.format, size: texture.size, usage });
  const [size, rows] = [[texture.row, texture.size[1] - texture.origin[1]], new Uint8Array(4 * texture.size[0] * texture.size[1])];
  rows.set(data);
  device.queue.writeTexture({ texture: made, origin: texture.origin }, rows, { bytesPerRow: 4 * texture.row }, size);
  return made;
}

/** A pass with no workgroups draws into the last resource.
 * @type {(device: GPUDevice, passes: Pass[], resources: (GPUBuffer | GPUTexture)[]) => Promise<void>} */
async function run(device, passes, resources) {
  const encoder = device.createCommandEncoder();
  for (const { shader, workgroups, bindings } of passes) {
    const module = device.createShaderModule({ code: new TextDecoder().decode(file(shader)) });
    const entries = bindings.map((at) => resources[at]).map((it, binding) => ({ binding, resource: it instanceof GPUTexture ? it.createView() : { buffer: it } }));
    const group = (/** @type {GPUPipelineBase} */ pipeline) => device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    if (workgroups) {
      const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group(pipeline));
      pass.dispatchWorkgroups(workgroups[0], workgroups[1]);
      pass.end();
    } else {
      const target = /** @type {GPUTexture} */ (resources.at(-1));
      const pipeline = await device.createRenderPipelineAsync({ layout: "auto", vertex: { module }, fragment: { module, targets: [{ format: target.format }] } });
      const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: "load", storeOp: "store" }] });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group(pipeline));
      pass.draw(3);
      pass.end();
    }
  }
  device.queue.submit([encoder.finish()]);
}

/** @type {(device: GPUDevice, resource: GPUBuffer | GPUTexture, length: number, texture?: Texture) => Promise<Uint8Array<ArrayBuffer>>} */
async function download(device, resource, length, texture) {
  const row = texture ? 4 * texture.row : length;
  const [stride, rows] = [256 * Math.ceil(row / 256), Math.ceil(length / row)];
  const copy = device.createBuffer({ size: stride * rows, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  if (resource instanceof GPUBuffer) encoder.copyBufferToBuffer(resource, 0, copy, 0, length);
  else encoder.copyTextureToBuffer({ texture: resource, origin: texture?.origin }, { buffer: copy, bytesPerRow: stride }, [row / 4, rows]);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return new Uint8Array(copy.getMappedRange()).filter((_, at) => at % stride < row).slice(0, length);
}

/** The bytes that are wrong. @type {(binding: Binding, found: Uint8Array) => Set<number>} */
function wrongBytes({ expected, leeway }, found) {
  const [right, wrong] = [file(expected), new Set()];
  const [a, b, most] = [found, right, leeway ? file(leeway) : new Uint8Array()].map(({ buffer }) => new Float32Array(buffer));
  const isNear = (/** @type {number} */ at) => most[at] === Infinity || (most[at] > 0 && (Object.is(a[at], b[at]) || Math.abs(a[at] - b[at]) <= most[at]));
  right.forEach((byte, at) => byte === found[at] || isNear(at >> 2) || wrong.add(at));
  return wrong;
}

/** @type {(port: Port, bytes: Uint8Array, item: number) => string} */
function show({ name, type, stride, offsets }, bytes, item) {
  const Numbers = ARRAYS[/** @type {keyof ARRAYS} */ (type)];
  const each = offsets.map((offset) => offset + item * stride).map((at) => bytes.slice(at, at + Numbers.BYTES_PER_ELEMENT));
  const hex = each.map((number) => Array.from(number, (byte) => byte.toString(16).padStart(2, "0")).reverse().join(""));
  return `${name} = [${each.map(({ buffer }) => Number(new Numbers(buffer)[0].toPrecision(10))).join(", ")}] (hex ${hex.join(" ")})`;
}

/** @type {(tag: string, textContent: string) => void} */
const tell = (tag, textContent) => document.querySelector("#details")?.append(Object.assign(document.createElement(tag), { textContent }));

/** @returns {Promise<[passed: boolean, verdict: string]>} */
async function replay() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("this browser gives no WebGPU adapter");
  const device = await adapter.requestDevice();
  /** @type {Case} */
  const about = JSON.parse(new TextDecoder().decode(file("case.json")));
  device.pushErrorScope("validation");
  const resources = about.bindings.map((binding) => upload(device, binding));
  await run(device, about.passes, resources);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);

  const [results, wrongItems] = [/** @type {[Binding, Uint8Array, Uint8Array][]} */ ([]), /** @type {Map<number, string[]>} */ (new Map())];
  let [strays, isAsDumped] = [0, true];
  for (const [at, binding] of [...about.bindings.entries()].filter(([, it]) => it.is_written)) {
    const right = file(binding.expected);
    const found = await download(device, resources[at], right.length, binding.texture);
    const wrong = wrongBytes(binding, found);
    results.push([binding, found, right]);
    isAsDumped &&= binding.output !== undefined && file(binding.output).every((byte, at) => byte === found[at]);
    for (const { name, type, stride, offsets } of binding.ports.filter((port) => port.is_output)) {
      const places = Array.from({ length: ARRAYS[/** @type {keyof ARRAYS} */ (type)].BYTES_PER_ELEMENT }, (_, at) => at);
      for (let item = 0; item < about.count && wrong.size; item++) {
        const names = offsets.flatMap((offset, number) => (places.filter((at) => wrong.delete(offset + item * stride + at)).length ? [`${name}[${number}]`] : []));
        if (names.length) wrongItems.set(item, [...(wrongItems.get(item) ?? []), ...names]);
      }
    }
    strays += wrong.size;
  }

  const { vendor, architecture, description } = adapter.info;
  tell("p", `It ran on ${[vendor, architecture, description].filter(Boolean).join(" ") || "an unnamed adapter"}. The dump is from ${about.device.name}, where the whole case ${about.passed ? "passed" : "failed"}.`);
  if (isAsDumped) tell("p", "Both returned the same bits.");
  if (results.some(([{ leeway }]) => leeway)) tell("p", "This kernel rounds, so each number may differ a little from the CPU's, and more where it is ill-conditioned. This page finds gross errors. The bounds in case.json are tighter.");
  const inputs = about.bindings.flatMap(({ ports, input }) => (ports ?? []).filter((port) => !port.is_output && !port.is_list).map((port) => ({ port, bytes: file(input) })));
  for (const item of wrongItems.size ? [...wrongItems.keys()].slice(0, MOST_ITEMS_SHOWN) : [0]) {
    const outputs = (/** @type {1 | 2} */ side) => results.flatMap((it) => it[0].ports.filter((port) => port.is_output).map((port) => show(port, it[side], item))).join("; ");
    const given = inputs.map(({ port, bytes }) => show(port, bytes, item)).join("; ");
    tell("pre", `item ${item}\n  input:    ${given}\n  returned: ${outputs(1)}\n  expected: ${outputs(2)}\n  wrong:    ${wrongItems.get(item)?.join(", ") ?? "nothing"}`);
  }
  if (strays) return [false, `FAIL: ${strays} bytes changed that no output names, and ${wrongItems.size} of ${about.count} items are wrong.`];
  return wrongItems.size ? [false, `FAIL: ${wrongItems.size} of ${about.count} items are wrong.`] : [true, `PASS: ${about.count} of ${about.count} items are as expected.`];
}

replay()
  .catch((error) => [false, `It could not be run: ${error.message}`])
  .then(([passed, textContent]) => Object.assign(document.querySelector("#verdict") ?? {}, { textContent, className: passed ? "pass" : "fail" }));
