// The wind page, as a visitor meets it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { decode } from "fast-png";

import { folder, pack } from "../support.js";
import { browse, text } from "./browsers.js";

const open = await browse(".", { home: "example/" });
const settled = (page) => page.waitForFunction(() => !document.querySelector("#status").textContent.startsWith("Loading"));
const page = await open("", (page) => page.setViewport({ width: 1000, height: 680 }));
const box = async (selector, on = page) => (await on.$(selector)).boundingBox();

async function pick(name) {
  await (await page.$("input")).uploadFile(`${folder}/${name}`);
  await page.waitForFunction((name) => document.body.textContent.includes(`${name}: `) || document.querySelector("#problem").textContent.includes(name), {}, name);
}

let fields = 0;
async function show([rows, columns], wind, flags = "--range auto") {
  const cells = Array.from({ length: rows * columns }, (_, at) => wind(Math.floor(at / columns), at % columns));
  pack(`field${++fields}`, Float64Array.from(cells.flat()), [rows, columns, 2], flags);
  await pick(`field${fields}.png`);
}

async function readout(across, down) {
  const { x, y, width, height } = await box("canvas");
  await page.mouse.move(x + across * width, y + down * height);
  return text(page, "output");
}

/** The darkest colour near a place, which is that of the map under the particles. */
async function colorAt(across, down) {
  await setTimeout(300);
  const { width, height, channels, data } = decode(await (await page.$("canvas")).screenshot());
  const start = channels * (Math.floor(down * height) * width + Math.floor(across * width));
  return Array.from({ length: 20 }, (_, i) => [...data.subarray(start + channels * i, start + channels * i + 3)]).sort((a, b) => a[2] - b[2])[0];
}

test("the server answers at /, and the example moves", async () => {
  await settled(page);
  assert.equal(await readout(0.14, 0.83), "no data");
  assert.match(await readout(0.5, 0.4), /^\d+\.\d\d m\/s: \d+\.\d\d east, -?\d+\.\d\d north$/);
  const before = await page.screenshot();
  await setTimeout(4000);
  assert.notDeepEqual(await page.screenshot({ path: process.env.SIGMAPACK_PICTURE }), before);
  assert.equal(await text(page, "#problem"), "");
});

test("a field keeps its shape", async () => {
  await show([201, 101], (row, column) => [(row - 100) / 10, (column - 50) / 10]);
  const { width, height } = await box("canvas");
  assert.ok(Math.abs(width / height - 101 / 201) < 0.005);
  await setTimeout(process.env.SIGMAPACK_VORTEX ? 4000 : 0);
  await page.screenshot({ path: process.env.SIGMAPACK_VORTEX });
});

test("each image kind shows its values, and a gap in either component is a gap", async () => {
  for (const flags of ["--step 0.05", "--step 0.05 --image opaque", "--format f16", "--image rg8 --range=-6:6.75"]) {
    const gap = flags.includes("rg8") ? NaN : 3;
    await show([2, 2], (row, column) => [[[3, -4], [gap, NaN]], [[0, 0], [0, -0]]][row][column], flags);
    assert.match(await readout(0.1, 0.1), /^5\.00 m\/s: 3\.00 east, -4\.00 north$/, flags);
    assert.equal(await readout(0.9, 0.1), "no data");
    assert.equal(await readout(0.9, 0.9), "0.00 m/s: 0.00 east, 0.00 north");
    assert.deepEqual([await colorAt(0.1, 0.1), await colorAt(0.85, 0.1)], [[214, 208, 110], [58, 58, 58]], flags);
  }
});

test("the legend fits a breath of air, and a calm", async () => {
  await show([2, 2], (row) => [0.3 * row, 0], "--step 0.001");
  assert.deepEqual([await text(page, "#fastest"), await readout(0.5, 0.9)], ["0.3 m/s", "0.300 m/s: 0.300 east, 0.000 north"]);
  await show([2, 2], () => [0, 0]);
  assert.match(await text(page, "#fastest"), /calm/);
  assert.deepEqual(await colorAt(0.5, 0.5), [16, 28, 58]);
});

test("each error names the file and a remedy, and a dropped file mends it", async () => {
  pack("heights", new Float32Array(6), [2, 3], "--image gray16");
  writeFileSync(`${folder}/<b>.png`, "text");
  for (const [name, cause] of [["heights.png", /two components/], ["<b>.png", /no PNG/]]) {
    await pick(name);
    assert.match(await text(page, "#problem"), cause);
    assert.match(await text(page, "#problem"), /sigmapack pack/);
  }
  await page.evaluate(async () => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([await (await fetch("wind.png")).blob()], "dropped.png"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await page.waitForFunction(() => document.querySelector("#status").textContent.startsWith("dropped.png: 160"));
  assert.equal(await text(page, "#problem"), "");
});

test("on a phone held sideways, the legend and the readout are in sight", async () => {
  await page.setViewport({ width: 667, height: 320 });
  const [footer, canvas] = [await box("footer"), await box("canvas")];
  await page.screenshot({ path: process.env.SIGMAPACK_PHONE });
  assert.ok(footer.y + footer.height <= 320 && canvas.height > 120 && Math.abs(canvas.width / canvas.height - 2) < 0.02);
});

test("it says what the browser lacks", async () => {
  const bare = await open("", (page) => page.evaluateOnNewDocument(() => (HTMLCanvasElement.prototype.getContext = () => null)));
  await settled(bare);
  assert.match(await text(bare, "#problem"), /no WebGL 2/);
});
