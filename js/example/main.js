// Loads the wind, and shows it with a legend and the value under the pointer.

import { decodePixels, loadPng } from "../src/png.js";
import { RAMP, animate } from "./particles.js";

/** @type {(selector: string) => HTMLElement} */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** An opaque image survives a 2D canvas. @type {(png: import("../src/png.js").PackedPng) => Float32Array} */
function valuesOf(png) {
  const { width, height } = png.bitmap;
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  if (!context) throw new Error("this browser has no 2D canvas");
  context.drawImage(png.bitmap, 0, 0);
  return Float32Array.from(decodePixels(context.getImageData(0, 0, width, height), png));
}

/** @type {(error: unknown) => void} */
function complain(error) {
  find("#problem").textContent = `The map cannot be shown: ${error instanceof Error ? error.message : error}.`;
  find("canvas").style.display = find("footer").style.display = "none";
}

async function start() {
  const canvas = /** @type {HTMLCanvasElement} */ (find("canvas"));
  const gl = canvas.getContext("webgl2", { antialias: false, alpha: false });
  if (!gl) throw new Error("this browser has no WebGL 2");
  if (!globalThis.createImageBitmap) throw new Error("this browser has no createImageBitmap");
  canvas.addEventListener("webglcontextlost", () => complain("the browser took the GPU away, so reload the page"));

  const png = await loadPng("wind.png");
  const [[rows, columns], values] = [png.shape, valuesOf(png)];
  const speedAt = (/** @type {number} */ at) => Math.hypot(values[at], values[at + 1]);
  const fastest = 5 * Math.ceil(values.reduce((most, _, at) => Math.max(most, speedAt(at & ~1) || 0), 0) / 5);
  find("#ramp").style.background = `linear-gradient(to right, ${RAMP.map((color) => `rgb(${color})`)})`;
  find("#fastest").textContent = `${fastest} m/s`;

  canvas.onpointerdown = canvas.onpointermove = ({ offsetX, offsetY }) => {
    const cell = (/** @type {number} */ share, /** @type {number} */ count) => Math.min(Math.max(Math.floor(share * count), 0), count - 1);
    const at = 2 * (cell(offsetY / canvas.clientHeight, rows) * columns + cell(offsetX / canvas.clientWidth, columns));
    const [speed, east, north] = [speedAt(at), values[at], values[at + 1]].map((value) => value.toFixed(1));
    find("output").textContent = Number.isNaN(values[at]) ? "no data" : `${speed} m/s: ${east} east, ${north} north`;
  };
  animate(gl, png, fastest);
}

start().catch(complain);
