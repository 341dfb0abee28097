// The wind page, as a visitor meets it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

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
  return (await text(page, "output")).replace(/^Row \d+, column \d+: /, "");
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
  assert.match(await readout(0.5, 0.4), /^\d+\.\d\d+ m\/s: \d+\.\d\d+ east, -?\d+\.\d\d+ north$/);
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

test("a value has three digits or more, whatever the field's step and peak", async () => {
  for (const [wind, peak, flags] of [[2.5, 2.5, "--range auto"], [0.4, 0.4, "--range auto"], [0.4, 150, "--format e4m11"], [0.00123, 900, "--format f16"]]) {
    await show([2, 2], (row) => [row ? peak : wind, 0], flags);
    const [, speed, east] = (await readout(0.1, 0.1)).match(/(\S+) m\/s: (\S+) east/);
    assert.deepEqual([speed, east].map((shown) => Number(shown).toPrecision(3)), [wind.toPrecision(3), wind.toPrecision(3)], flags);
  }
});

test("a file that is packed again can be picked again", async () => {
  for (const rows of [2, 3]) {
    pack("again", new Float32Array(4 * rows), [rows, 2, 2], "--range auto");
    const [chooser] = await Promise.all([page.waitForFileChooser(), page.click("input")]);
    await chooser.accept([`${folder}/again.png`]);
    await page.waitForFunction((rows) => document.querySelector("#status").textContent.startsWith(`again.png: ${rows} ×`), { timeout: 10_000 }, rows);
  }
});

test("a tap marks its cell, names its row and column, and leaves the map where it is", async () => {
  await page.setViewport({ width: 360, height: 640 });
  await show([4, 5], (row, column) => [row * 12.345, -column * 6.789]);
  const before = await box("canvas");
  await page.touchscreen.tap(before.x + 0.75 * before.width, before.y + 0.6 * before.height);
  const marker = await box("#marker");
  assert.match(await text(page, "output"), /^Row 2, column 3: /);
  assert.deepEqual(await box("canvas"), before);
  assert.ok(Math.hypot(marker.x - before.x - 0.6 * before.width, marker.y - before.y - 0.5 * before.height) < 2);
});

test("on a phone held sideways, the legend and the readout are in sight", async () => {
  await page.setViewport({ width: 667, height: 320 });
  await show([4, 8], (row, column) => [row, column]);
  const [footer, canvas] = [await box("footer"), await box("canvas")];
  await page.screenshot({ path: process.env.SIGMAPACK_PHONE });
  assert.ok(footer.y + footer.height <= 320 && canvas.height > 120 && Math.abs(canvas.width / canvas.height - 2) < 0.02);
});

test("it says what the browser lacks", async () => {
  const bare = await open("", (page) => page.evaluateOnNewDocument(() => (HTMLCanvasElement.prototype.getContext = () => null)));
  await settled(bare);
  assert.match(await text(bare, "#problem"), /no WebGL 2/);
});

test("a visitor who asks for less motion gets a still picture", async () => {
  const calm = await open("", (page) => page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]));
  await settled(calm);
  await setTimeout(6000);
  const before = await calm.screenshot();
  await setTimeout(2000);
  assert.deepEqual(await calm.screenshot(), before);
  await calm.close();
});

test("whatever it loses, it gives the cause and that cause's remedy", async () => {
  const without = (name) => async (page) => {
    await page.setRequestInterception(true);
    page.on("request", (request) => (request.url().includes(name) ? request.abort() : request.continue()));
  };
  const lose = async (page) => {
    await settled(page);
    await page.$eval("canvas", (canvas) => canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
    await (await page.$("input")).uploadFile("example/wind.png");
  };
  for (const [prepare, then, cause] of [
    [undefined, (page) => page.goto(pathToFileURL("example/index.html").href), /on disk.*npm run example/],
    [without("particles.js"), undefined, /script.*did not load.*reload/],
    [without("fast-png"), undefined, /decoder did not load/],
    [without("wind.png"), undefined, /could not be fetched. Check the connection/],
    [undefined, lose, /took the GPU away. Reload/],
  ]) {
    const broken = await open("", prepare);
    await then?.(broken);
    await settled(broken);
    assert.match(await text(broken, "#problem"), cause);
    assert.doesNotMatch(await text(broken, "#problem"), /sigmapack pack/);
    await broken.close();
  }
});

test("a port that is in use gets a plain message", () => {
  const { status, stderr } = spawnSync("node", ["tools/serve.js", "."], { env: { ...process.env, PORT: new URL(page.url()).port }, encoding: "utf8" });
  assert.equal(status, 2);
  assert.match(stderr, /^error: port \d+ is in use[^\n]*\n$/);
});
