// Runs in the page: each way that a PNG can reach a shader or a script.

import { runKernel as runOnTheCpu } from "../../src/cpu.js";
import { decodePixels, loadPng, runKernel, toWebGLTexture, toWebGPUTexture } from "../../src/index.js";
import { arrayOf } from "../../src/ports.js";
import { glslEs, glslEs100, wgsl } from "../../src/shaders/codec.js";
import { KERNELS } from "../../src/shaders/manifest.js";

const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();

/** The ways from an image to its numbers that this browser has. */
export function routes() {
  const has = (name) => document.createElement("canvas").getContext(name) !== null;
  return ["values", "worker", ...(has("webgl") ? ["script"] : []), ...(has("webgl2") ? ["webgl2"] : []), ...(device ? ["webgpu"] : [])];
}

/** The pixels that a fragment shader draws from `png`. */
function draw(version, png, fragment, [width, height]) {
  const gl = Object.assign(document.createElement("canvas"), { width, height }).getContext(version === 1 ? "webgl" : "webgl2", { antialias: false, premultipliedAlpha: false });
  const vertex = `${version === 1 ? "attribute" : "#version 300 es\nin"} vec4 corner; void main() { gl_Position = corner; }`;
  const program = gl.createProgram();
  for (const [stage, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  // An engine's settings must not reach the texture.
  const settings = [[gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true], [gl.UNPACK_FLIP_Y_WEBGL, true], [gl.UNPACK_ALIGNMENT, 8]];
  if (version === 2) settings.push([gl.UNPACK_ROW_LENGTH, 999], [gl.UNPACK_SKIP_ROWS, 1], [gl.UNPACK_SKIP_PIXELS, 2]);
  if (version === 2) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
  settings.forEach((setting) => gl.pixelStorei(...setting));
  gl.bindTexture(gl.TEXTURE_2D, toWebGLTexture(gl, png));
  const isKept = settings.every(([name, value]) => gl.getParameter(name) === value) && (version === 1 || gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING));
  if (!isKept) throw Error("the upload changed the context's state");
  gl.disable(gl.DITHER);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl.getExtension("WEBGL_lose_context").loseContext();
  return pixels;
}

/** An expression, in either language, for the bits of number `i` of the array, at `cell`. */
function bitsOf({ format, raster }, [float, uint, load, cast]) {
  if (format) return `sp_decode_bits(sp_color_to_codes(${load}(texels, cell, 0))[i % 2], SP_${format.toUpperCase()}_FORMAT)`;
  const cell = `sp_raster_load(texels, cell, SpRaster(${float}(${raster.low}), ${float}(${raster.quantum}), ${uint}(${raster.nodata}), ${raster.image}u))`;
  return `(${cast}(${cell}.value[i % 2]) | (${uint}(1.0 - ${cell}.coverage)[i % 2] * 0x7fc00000u))`;
}

async function compute(png, count, expression) {
  const each = png.shape[2] ?? 1;
  const code = `${wgsl}
    @group(0) @binding(0) var texels: texture_2d<f32>;
    @group(0) @binding(1) var<storage, read_write> bits: array<u32>;
    @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
      let i = i32(id.x);
      let cell = vec2i(i / ${each} % ${png.shape[1]}, i / ${each} / ${png.shape[1]});
      bits[i] = ${expression};
    }`;
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module: device.createShaderModule({ code }) } });
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const [buffer, copy] = [STORAGE | COPY_SRC, MAP_READ | COPY_DST].map((usage) => device.createBuffer({ size: 4 * count, usage }));
  const entries = [toWebGPUTexture(device, png).createView(), { buffer }].map((resource, binding) => ({ binding, resource }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(count / 4);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, copy.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return new Float32Array(copy.getMappedRange());
}

const ES100 = `${glslEs100}\nuniform sampler2D texels;\nvec2 pair() { return sp_texel_decode(texture2D(texels, gl_FragCoord.xy / 256.0)); }`;

/** Each gives the array in a PNG. */
const ROUTES = {
  values: (png) => png.values,
  worker(_, blob, fallback) {
    const worker = new Worker("worker.js", { type: "module" });
    worker.postMessage([blob, fallback]);
    return new Promise((resolve, reject) => Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject })).finally(() => worker.terminate());
  },
  webgpu: (png) => compute(png, png.shape.reduce((a, b) => a * b), bitsOf(png, ["vec2f", "vec2u", "textureLoad", "bitcast<u32>"])),
  webgl2(png) {
    const [height, width, each = 1] = png.shape;
    const fragment = `#version 300 es\n${glslEs}\nuniform highp sampler2D texels; out vec4 color;
      void main() {
        int i = int(gl_FragCoord.x);
        ivec2 cell = ivec2(i / ${each}, gl_FragCoord.y);
        uint bits = ${bitsOf(png, ["vec2", "uvec2", "texelFetch", "floatBitsToUint"])};
        color = sp_codes_to_color(uvec2(bits >> 16, bits & 0xffffu)).abgr;
      }`;
    return new Float32Array(draw(2, png, fragment, [each * width, height]).buffer);
  },
  script: (png) => decodePixels(draw(1, png, `precision highp float; uniform sampler2D texels; void main() { gl_FragColor = texture2D(texels, gl_FragCoord.xy / vec2(${png.width}, ${png.height})); }`, [png.width, png.height]), png),
  /** The size of each value is a whole number of 2^-15, which goes out as two codes with its sign. */
  webgl1(png) {
    const half = (name) => {
      const main = `void main() { float size = abs(pair().${name}) * 32768.0; float high = floor(size / 65536.0);
        gl_FragColor = sp_codes_to_color(vec2(high + (pair().${name} < 0.0 ? 32768.0 : 0.0), size - high * 65536.0)); }`;
      return new DataView(draw(1, png, ES100 + main, [256, 256]).buffer);
    };
    const halves = [half("x"), half("y")];
    return new Float32Array(2 << 16).map((_, i) => {
      const word = halves[i % 2].getInt32(4 * (i >> 1));
      return ((word & 0x7fffffff) / 32768) * (word < 0 ? -1 : 1);
    });
  },
};

async function open(bytes, fallback) {
  const blob = new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))]);
  return [await loadPng(blob, fallback), blob, fallback];
}

/** As text, since JSON has no NaN and no -0. */
export async function read(route, bytes, fallback) {
  return new Uint32Array(Float32Array.from(await ROUTES[route](...(await open(bytes, fallback)))).buffer).join();
}

/** The texels that WebGL 1 encodes from its own values, times `factor`. */
export async function encodeInWebGL1(bytes, factor) {
  const main = `void main() { gl_FragColor = sp_texel_encode(pair() * ${factor.toFixed(12)}); }`;
  return draw(1, (await open(bytes))[0], ES100 + main, [256, 256]).join();
}

/** The value and coverage of x and y at `uv`. */
export async function sample(bytes, uv, sibling = "") {
  const [png] = await open(bytes);
  const { low, quantum, nodata, image } = png.raster;
  const cell = `sp_raster_sample${sibling}(texels, vec2f(${uv}), SpRaster(vec2f(${low}), vec2f(${quantum}), vec2u(${nodata}), ${image}u))`;
  return [...(await compute(png, 4, `bitcast<u32>(vec4f(${cell}.value, ${cell}.coverage)[i])`))];
}

/** With plain arrays in and out. */
export async function run(where, id, inputs, options) {
  const convert = (arrays, typeOf) => Object.fromEntries(Object.entries(arrays).map(([name, array]) => [name, typeOf(name).from(array)]));
  const arrays = convert(inputs, (name) => arrayOf(KERNELS[id]?.ports.find((port) => port.name === name) ?? {}));
  return convert(where === "cpu" ? runOnTheCpu(id, arrays, options) : await runKernel(device, id, arrays, options), () => Array);
}
