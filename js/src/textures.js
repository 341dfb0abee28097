// An image's pixels as a texture, byte for byte.

/** @typedef {Pick<import("./png.js").PackedPng, "width" | "height" | "pixels">} Pixels */

/**
 * A texture to read with `texelFetch` or `NEAREST`. It leaves the context's state as it was.
 * @param {WebGLRenderingContext | WebGL2RenderingContext} gl
 * @param {Pixels} png
 * @returns {WebGLTexture}
 */
export function toWebGLTexture(gl, { width, height, pixels }) {
  checkSize(width, height, gl.getParameter(gl.MAX_TEXTURE_SIZE));
  const gl2 = "PIXEL_UNPACK_BUFFER" in gl ? gl : null;
  const zeroed = [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, ...(gl2 ? [gl2.UNPACK_ROW_LENGTH, gl2.UNPACK_SKIP_ROWS, gl2.UNPACK_SKIP_PIXELS] : [])];
  const needed = [[gl.UNPACK_ALIGNMENT, 4], ...zeroed.map((name) => [name, 0])];
  /** @type {(texture: WebGLTexture | null, buffer: WebGLBuffer | null, settings: number[][]) => void} */
  const use = (texture, buffer, settings) => {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl2?.bindBuffer(gl2.PIXEL_UNPACK_BUFFER, buffer);
    for (const [name, value] of settings) gl.pixelStorei(name, value);
  };
  /** @type {Parameters<typeof use>} */
  const earlier = [gl.getParameter(gl.TEXTURE_BINDING_2D), gl2?.getParameter(gl2.PIXEL_UNPACK_BUFFER_BINDING), needed.map(([name]) => [name, gl.getParameter(name)])];
  const texture = gl.createTexture();
  use(texture, null, needed);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  use(...earlier);
  return texture;
}

/**
 * An `rgba8unorm` texture.
 * @param {GPUDevice} device
 * @param {Pixels} png
 * @returns {GPUTexture}
 */
export function toWebGPUTexture(device, { width, height, pixels }) {
  checkSize(width, height, device.limits.maxTextureDimension2D);
  const { TEXTURE_BINDING, COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const texture = device.createTexture({ size: [width, height], usage: TEXTURE_BINDING | COPY_SRC | COPY_DST | RENDER_ATTACHMENT, format: "rgba8unorm" });
  device.queue.writeTexture({ texture }, pixels, { bytesPerRow: 4 * width }, [width, height]);
  return texture;
}

/** @type {(width: number, height: number, limit: number) => void} */
function checkSize(width, height, limit) {
  if (Math.max(width, height) > limit) throw new RangeError(`the image is ${width}x${height}, and this device's textures end at ${limit}`);
}
