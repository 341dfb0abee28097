// Particles that live in an RGBA8 texture, as unorm16 positions, and leave fading trails.

import { toWebGLTexture } from "../src/textures.js";
import { glslEs } from "../src/shaders/codec.js";

/** From calm to the fastest wind. */
export const RAMP = [[16, 28, 58], [24, 92, 128], [44, 158, 140], [214, 208, 110]];

const SIDE = 72;
/** For a visitor who asks for less motion, trails grow unseen for so many steps, and then stand still. */
const STILL_STEPS = 36;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const LONGEST_SIDE = 1280;
/** In the order of the library's `SP_..._FORMAT` constants. */
const FORMATS = ["e4m11", "f16", "bf16", "unorm16", "u16", "snorm16"];

const COMMON = `#version 300 es
${glslEs}
uniform highp sampler2D wind, state, map;
uniform SpRaster raster;
uniform uvec2 formats;
uniform bool is_fitted;
uniform vec2 size;
uniform float fastest, seed;
const uvec2 POSITION = uvec2(SP_UNORM16_FORMAT);

// (east, north, 1) in units of the fastest wind, or zero where either component is missing.
vec3 wind_in(ivec2 cell) {
  if (is_fitted) {
    SpCell here = sp_raster_load(wind, cell, raster);
    return vec3(here.value / fastest, 1) * here.coverage.x * here.coverage.y;
  }
  uvec2 codes = sp_color_to_codes(texelFetch(wind, cell, 0));
  uvec2 bits = uvec2(sp_decode_bits(codes.x, formats.x), sp_decode_bits(codes.y, formats.y));
  bool is_finite = all(lessThan(bits & 0x7fffffffu, uvec2(0x7f800000u)));
  return is_finite ? vec3(uintBitsToFloat(bits) / fastest, 1) : vec3(0);
}

// Blends the four cells around uv. Its z is the share of them that is data.
vec3 wind_at(vec2 uv) {
  vec2 at = clamp(uv * size - 0.5, vec2(0), size - 1.0), share = fract(at);
  ivec2 low = ivec2(at), high = ivec2(ceil(at));
  vec3 sum = mix(mix(wind_in(low), wind_in(ivec2(high.x, low.y)), share.x), mix(wind_in(ivec2(low.x, high.y)), wind_in(high), share.x), share.y);
  return vec3(sum.xy / max(sum.z, 1e-6), sum.z);
}
`;

const COVER = `out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * vec2(2, -2) - vec2(1, -1), 0, 1);
}`;

const MOVE = `float random(float salt) {
  uint n = uint(gl_FragCoord.x) * 1973u + uint(gl_FragCoord.y) * 9277u + uint(seed + salt) * 26699u;
  for (int i = 0; i < 2; i++) n = (n ^ (n >> 15)) * 0x2c1b3c6du;
  return float(n >> 8) / 16777216.0;
}
void main() {
  vec2 position = sp_texel_decode(texelFetch(state, ivec2(gl_FragCoord.xy), 0), POSITION);
  vec3 here = wind_at(position);
  // Cells are square, and rows run south.
  position += here.xy * vec2(1, -1) / size * (0.002 * max(size.x, size.y));
  bool is_lost = here.z < 0.5 || any(greaterThanEqual(abs(position - 0.5), vec2(0.5)));
  if (seed == 0.0 || is_lost || random(0.0) < 0.008) position = vec2(random(1.0), random(2.0));
  color = sp_texel_encode(position, POSITION, SP_ROUND_NEAREST);
}`;

const PLACE = `out vec2 uv;
void main() {
  uv = sp_texel_decode(texelFetch(state, ivec2(gl_VertexID % ${SIDE}, gl_VertexID / ${SIDE}), 0), POSITION);
  gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
  gl_PointSize = 1.5;
}`;

// Drawn once. Its alpha is zero in the gaps.
const MAP = `const vec3 RAMP[4] = vec3[](${RAMP.map((color) => `vec3(${color}) / 255.0`)});
void main() {
  vec3 here = wind_at(uv);
  float along = min(3.0 * length(here.xy), 2.999);
  vec3 speed = mix(RAMP[int(along)], RAMP[int(along) + 1], fract(along));
  color = here.z < 0.5 ? vec4(vec3(58.0 / 255.0), 0) : vec4(speed, 1);
}`;

const SHOW = `void main() {
  vec4 ground = texelFetch(map, ivec2(gl_FragCoord.xy), 0);
  color = vec4(mix(ground.rgb, vec3(1), 0.6 * ground.a * texture(state, uv).r), 1);
}`;

/** @type {(gl: WebGL2RenderingContext, vertex: string, fragment: string) => WebGLProgram} */
function link(gl, vertex, fragment) {
  const program = gl.createProgram();
  for (const [index, source] of [vertex, `in vec2 uv;\nout vec4 color;\n${fragment}`].entries()) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
    gl.shaderSource(shader, COMMON + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`a shader does not compile: ${gl.getProgramInfoLog(program)}`);
  return program;
}

/** @typedef {{texture: WebGLTexture | null, framebuffer: WebGLFramebuffer | null, width: number, height: number}} Target */

/** @type {(gl: WebGL2RenderingContext, width: number, height: number) => Target} */
function target(gl, width, height) {
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, width, height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return { texture, framebuffer, width, height };
}

/** Sizes the canvas to the field, and gives a function that stops it.
 * @type {(gl: WebGL2RenderingContext, field: import("./field.js").Field) => () => void} */
export function animate(gl, { png, rows, columns, fastest }) {
  const [wind, raster] = [toWebGLTexture(gl, png), png.raster];
  const names = (png.format ?? "e4m11").split(",");
  const formats = [names[0], names[1] ?? names[0]].map((name) => FORMATS.indexOf(name));
  [gl.canvas.width, gl.canvas.height] = [columns, rows].map((cells) => Math.ceil((LONGEST_SIDE * cells) / Math.max(rows, columns)));
  const programs = [[COVER, MAP], [COVER, MOVE], [COVER, "void main() { color = vec4(0.025); }"], [PLACE, "void main() { color = vec4(1); }"], [COVER, SHOW]]
    .map(([vertex, fragment]) => link(gl, vertex, fragment));
  const [paint, move, fade, mark, show] = programs;
  const { width, height } = gl.canvas;
  const [map, trails, screen] = [target(gl, width, height), target(gl, width, height), { texture: null, framebuffer: null, width, height }];
  let [positions, spare, seed, earlier] = [target(gl, SIDE, SIDE), target(gl, SIDE, SIDE), 0, 0];
  gl.activeTexture(gl.TEXTURE1);
  gl.bindTexture(gl.TEXTURE_2D, wind);
  gl.activeTexture(gl.TEXTURE0);
  gl.disable(gl.DITHER);
  gl.blendEquation(gl.FUNC_REVERSE_SUBTRACT);
  gl.blendFunc(gl.ONE, gl.ONE);

  /** @type {(program: WebGLProgram, from: Target, to: Target) => void} */
  const draw = (program, from, to) => {
    const at = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    gl.useProgram(program);
    gl.uniform1i(at("wind"), 1);
    gl.uniform1i(at("map"), 2);
    if (raster) {
      gl.uniform2fv(at("raster.low"), raster.low);
      gl.uniform2fv(at("raster.quantum"), raster.quantum);
      gl.uniform2uiv(at("raster.nodata"), raster.nodata);
      gl.uniform1ui(at("raster.image"), raster.image);
    }
    gl.uniform1i(at("is_fitted"), Number(raster !== null));
    gl.uniform2uiv(at("formats"), formats);
    gl.uniform2f(at("size"), columns, rows);
    gl.uniform1f(at("fastest"), fastest || 1);
    gl.uniform1f(at("seed"), seed);
    gl.bindTexture(gl.TEXTURE_2D, from.texture);
    gl.bindFramebuffer(gl.FRAMEBUFFER, to.framebuffer);
    gl.viewport(0, 0, to.width, to.height);
    gl[program === fade ? "enable" : "disable"](gl.BLEND);
    gl.drawArrays(program === mark ? gl.POINTS : gl.TRIANGLES, 0, program === mark ? SIDE * SIDE : 3);
  };
  draw(paint, positions, map);
  gl.activeTexture(gl.TEXTURE2);
  gl.bindTexture(gl.TEXTURE_2D, map.texture);
  gl.activeTexture(gl.TEXTURE0);

  /** @type {WebGLSync | null} */
  let drawn = null;
  /** Sixty steps a second, whatever the display's rate is. @type {(now: number) => void} */
  const frame = (now) => {
    request = requestAnimationFrame(frame);
    if (stillness.matches && seed >= 3 * STILL_STEPS) return;
    // Frames that a slow GPU has yet to draw would pile up, and freeze the page.
    if (drawn && gl.getSyncParameter(drawn, gl.SYNC_STATUS) === gl.UNSIGNALED) return;
    gl.deleteSync(drawn);
    const steps = Math.floor(now * 0.06) - Math.floor(earlier * 0.06);
    for (let step = 0; step < Math.min(steps, 6); step++) {
      draw(move, positions, spare);
      [positions, spare, seed] = [spare, positions, (seed % 3e6) + 3];
      draw(fade, positions, trails);
      draw(mark, positions, trails);
    }
    if (!stillness.matches || seed >= 3 * STILL_STEPS || !drawn) draw(show, trails, screen);
    [drawn, earlier] = [gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), now];
  };
  let request = requestAnimationFrame(frame);
  return () => {
    cancelAnimationFrame(request);
    gl.deleteSync(drawn);
    gl.deleteTexture(wind);
    programs.forEach((program) => gl.deleteProgram(program));
    for (const { texture, framebuffer } of [map, positions, spare, trails]) {
      gl.deleteFramebuffer(framebuffer);
      gl.deleteTexture(texture);
    }
  };
}
