// A packed PNG as a wind field: its speeds, and its numbers in words.

import { loadPng } from "../src/png.js";

/**
 * @typedef {object} Field
 * @property {import("../src/png.js").PackedPng} png
 * @property {number} rows
 * @property {number} columns
 * @property {number} fastest a round number that no speed is above, or zero in a calm
 * @property {(row: number, column: number) => string} describe
 */

const REPACK = "Pack an array of shape (rows, columns, 2) with `sigmapack pack wind.npy -o wind.png --range auto`";

/** @type {(source: string | Blob) => Promise<Field>} */
export async function loadField(source) {
  const png = await loadPng(source).catch(({ message }) => {
    if (/fast-png|dynamically imported|module script/i.test(message)) throw new Error("the PNG decoder did not load. Check the connection, or run `npm install` in the package's folder, and reload the page");
    if (message.startsWith("cannot fetch")) throw new Error("it could not be fetched. Check the connection, and reload the page, or pick a file of your own");
    // The rest of the library's message is for a programmer.
    throw new Error(`${message.includes("does not describe itself") ? "it does not say what its pixels mean" : message}. ${REPACK}, and use that file as it is`);
  });
  const { shape, values } = png;
  if (shape.length !== 3 || shape[2] !== 2 || values.length === 0) throw new Error(`its shape is (${shape.join(", ")}), and a wind has two components in each cell. ${REPACK}`);
  const [rows, columns] = shape;
  const speedAt = (/** @type {number} */ cell) => Math.hypot(values[2 * cell], values[2 * cell + 1]);
  let peak = 0;
  for (let cell = 0; cell < rows * columns; cell++) if (Number.isFinite(speedAt(cell))) peak = Math.max(peak, speedAt(cell));
  /** The step's decimals, and never under three digits. A format has no one step. @type {(value: number) => string} */
  const show = (value) => {
    const least = value === 0 ? 2 : 2 - Math.floor(Math.log10(Math.abs(value)));
    return value.toFixed(Math.min(Math.max(least, png.raster ? digitsOf(Math.min(...png.raster.quantum)) : 0, 0), 100)).replace(/^-(?=[0.]*$)/, "");
  };
  /** @type {Field["describe"]} */
  const describe = (row, column) => {
    const cell = row * columns + column;
    return Number.isFinite(speedAt(cell)) ? `${show(speedAt(cell))} m/s: ${show(values[2 * cell])} east, ${show(values[2 * cell + 1])} north` : "no data";
  };
  return { png, rows, columns, fastest: roundUp(peak), describe };
}

/** The decimals that tell two steps apart, and one more for a step such as 0.25. @type {(step: number) => number} */
function digitsOf(step) {
  const least = Math.max(0, Math.ceil(-Math.log10(step) - 1e-9));
  const isExact = (/** @type {number} */ digits) => Math.abs(step * 10 ** digits - Math.round(step * 10 ** digits)) < 1e-6;
  return least + Number(!isExact(least) && isExact(least + 1));
}

/** To the next of 1, 1.5, 2, 2.5 and so on, times a power of ten. @type {(peak: number) => number} */
function roundUp(peak) {
  const half = 10 ** Math.floor(Math.log10(peak)) / 2;
  return peak > 0 ? Number((Math.ceil(peak / half - 1e-4) * half).toPrecision(2)) : 0;
}
