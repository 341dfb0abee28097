// Runs in the page: a dumped case, from its files alone, as a driver's author would.

/** Gives the bytes of each binding that is written, by the name of its output file. */
export async function replay(files) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const bytes = (name) => Uint8Array.from(atob(files[name]), (letter) => letter.charCodeAt(0));
  const { bindings, workgroups } = JSON.parse(atob(files["case.json"]));
  const module = device.createShaderModule({ code: atob(files["shader.wgsl"]) });
  const resources = bindings.map(({ input, texture, is_uniform, is_written }) => {
    const data = bytes(input);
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
  });

  const encoder = device.createCommandEncoder();
  const pipeline = workgroups
    ? await device.createComputePipelineAsync({ layout: "auto", compute: { module } })
    : await device.createRenderPipelineAsync({ layout: "auto", vertex: { module }, fragment: { module, targets: [{ format: "rgba8unorm" }] } });
  const pass = workgroups
    ? encoder.beginComputePass()
    : encoder.beginRenderPass({ colorAttachments: [{ view: resources[1].createView(), loadOp: "load", storeOp: "store" }] });
  const entries = bindings.map(({ binding, texture }, i) => ({ binding, resource: texture ? resources[i].createView() : { buffer: resources[i] } }));
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: entries.filter(({ binding }) => binding !== null) }));
  if (workgroups) pass.dispatchWorkgroups(...workgroups);
  else pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);

  const results = {};
  for (const [i, { output, texture }] of [...bindings.entries()].filter(([, binding]) => binding.is_written)) {
    const length = bytes(output).length;
    const row = texture ? 4 * texture.row : length;
    const [stride, rows] = [256 * Math.ceil(row / 256), Math.ceil(length / row)];
    const copy = device.createBuffer({ size: stride * rows, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const reader = device.createCommandEncoder();
    if (texture) reader.copyTextureToBuffer({ texture: resources[i], origin: texture.origin }, { buffer: copy, bytesPerRow: stride }, [texture.row, rows]);
    else reader.copyBufferToBuffer(resources[i], 0, copy, 0, length);
    device.queue.submit([reader.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    results[output] = new Uint8Array(copy.getMappedRange()).filter((_, at) => at % stride < row).slice(0, length).join();
  }
  return results;
}
