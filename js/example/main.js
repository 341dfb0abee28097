// Shows the example's wind, or the one that the visitor picks or drops.

import { loadField } from "./field.js";
import { RAMP, animate } from "./particles.js";

/** @type {(selector: string) => HTMLElement} */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

const [canvas, picker] = /** @type {[HTMLCanvasElement, HTMLInputElement]} */ ([find("canvas"), find("input")]);
const gl = canvas.getContext("webgl2", { antialias: false, alpha: false });
const LOST = "the browser took the GPU away. Reload the page";
let [stopAnimation, requests] = [() => {}, 0];

/** @type {(name: string, source: string | Blob) => Promise<void>} */
async function show(name, source) {
  const request = ++requests;
  [find("#status").textContent, find("#problem").textContent] = [`Loading ${name}…`, ""];
  stopAnimation();
  canvas.hidden = find("footer").hidden = find("#marker").hidden = true;
  try {
    if (!gl) throw new Error("this browser has no WebGL 2. Turn on its hardware acceleration, or try another browser");
    const field = await loadField(source);
    if (request !== requests) return;
    if (gl.isContextLost()) throw new Error(LOST);
    stopAnimation = animate(gl, field);
    explain(field);
    find("#status").textContent = `${name}: ${field.rows} × ${field.columns} cells${source === "wind.png" ? " of made-up weather" : ""}`;
    canvas.hidden = find("footer").hidden = false;
  } catch (error) {
    if (request === requests) complain(`${name} cannot be shown: ${error instanceof Error ? error.message : error}.`);
  }
}

/** The legend, and the value under the pointer. @type {(field: import("./field.js").Field) => void} */
function explain({ rows, columns, fastest, describe }) {
  const colors = fastest > 0 ? RAMP : [RAMP[0], RAMP[0]];
  find("#ramp").style.background = `linear-gradient(to right, ${colors.map((color) => `rgb(${color})`)})`;
  find("#fastest").textContent = fastest > 0 ? `${fastest} m/s` : "0 m/s: calm everywhere";
  find("output").textContent = "Point at the map for a value";
  canvas.onpointerdown = canvas.onpointermove = ({ offsetX, offsetY }) => {
    const cell = (/** @type {number} */ share, /** @type {number} */ count) => Math.min(Math.max(Math.floor(share * count), 0), count - 1);
    const [row, column] = [cell(offsetY / canvas.clientHeight, rows), cell(offsetX / canvas.clientWidth, columns)];
    const [width, height] = [canvas.clientWidth / columns, canvas.clientHeight / rows];
    const place = { left: canvas.offsetLeft + (column + 0.5) * width, top: canvas.offsetTop + (row + 0.5) * height, width, height };
    for (const [side, pixels] of Object.entries(place)) find("#marker").style.setProperty(side, `${pixels}px`);
    [find("output").textContent, find("#marker").hidden] = [`Row ${row}, column ${column}: ${describe(row, column)}`, false];
  };
}

/** @type {(problem: string) => void} */
function complain(problem) {
  [find("#status").textContent, find("#problem").textContent] = ["", problem];
}

/** @type {(files?: FileList | null) => void} */
function showFirst(files) {
  if (files?.[0]) show(files[0].name, files[0]);
}

picker.onchange = () => {
  showFirst(picker.files);
  // Or else a file that is picked again would be no change.
  picker.value = "";
};
addEventListener("resize", () => (find("#marker").hidden = true));
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("awaits-a-drop", type === "dragover");
    if (type === "drop") showFirst(event.dataTransfer?.files);
  });
}
canvas.addEventListener("webglcontextlost", () => {
  stopAnimation();
  complain(`The map cannot be shown: ${LOST}.`);
});
show("wind.png", "wind.png");
