import init, { codec_glsl, conform, decode_and_encode } from "./sigmapack_browser.js";

const SIDE = 256;

// Draws a 256 x 512 target: every code decoded in the lower half, and encoded again in the upper.
function shade(gl, format) {
  const vertex = `#version 300 es
    void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }`;
  const fragment = `#version 300 es
    ${codec_glsl()}
    uniform highp sampler2D texels;
    out vec4 color;
    void main() {
      const uint format = SP_${format.toUpperCase()}_FORMAT;
      uvec2 codes = sp_color_to_codes(texelFetch(texels, ivec2(gl_FragCoord.xy) % ${SIDE}, 0));
      uvec2 bits = uvec2(sp_decode_bits(codes.x, format), sp_decode_bits(codes.y, format));
      uvec2 again = uvec2(
        sp_encode_bits(bits.x, format, SP_ROUND_NEAREST), sp_encode_bits(bits.y, format, SP_ROUND_NEAREST));
      color = sp_codes_to_color(gl_FragCoord.y < ${SIDE}.0 ? uvec2(bits.x >> 16, bits.x & 0xffffu) : again);
    }`;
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
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8Array(8 * SIDE * SIDE);
  gl.readPixels(0, 0, SIDE, 2 * SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

function webgl() {
  const gl = new OffscreenCanvas(SIDE, 2 * SIDE).getContext("webgl2", { antialias: false, premultipliedAlpha: false });
  if (!gl) throw Error("there is no WebGL 2");
  const byte = (_, i) => [i >> 10, i >> 2, ~i >> 10, ~i >> 2][i % 4];
  const texels = Uint8Array.from({ length: 4 * SIDE * SIDE }, byte);
  gl.disable(gl.DITHER);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, SIDE, SIDE, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  return ["e4m11", "f16", "bf16", "unorm16", "u16"].map((format) => {
    const right = decode_and_encode(format, texels);
    const wrong = shade(gl, format).filter((byte, i) => byte !== right[i]).length;
    if (wrong) throw Error(`WebGL 2, ${format}: ${wrong} bytes are wrong`);
    return `WebGL 2, ${format}: all 65,536 codes decode and round-trip`;
  }).join("\n");
}

let passed = true;
const lines = [];
for (const check of [() => init().then(() => navigator.userAgent), webgl, () => conform("cpu"), () => conform("gpu")]) {
  try {
    lines.push(await check());
  } catch (error) {
    passed = false;
    lines.push(`FAILED: ${error.stack}`);
  }
}
await fetch(passed ? "passed" : "failed", { method: "POST", body: lines.join("\n") });
