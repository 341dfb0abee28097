import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { decode, encode } from "../../src/codec.js";
import { KERNELS } from "../../src/shaders/kernels.js";
import { EVERY_CODE, FORMATS, firstDifference, folder, load, pack, save, sigmapack } from "../support.js";
import { browse, text } from "./chromium.js";

const open = await browse(".");
const page = await open("test/browser/blank.html");
const call = (name, ...values) => page.evaluate(async (name, values) => (await import("/test/browser/routes.js"))[name](...values), name, values);
const file = (name) => readFileSync(`${folder}/${name}.png`).toString("base64");
const read = async (route, name, fallback) => new Float32Array(Uint32Array.from((await call("read", route, file(name), fallback)).split(",")).buffer);

for (const format of FORMATS) {
  test(`all 65,536 codes of ${format} come through each route`, async () => {
    const right = pack(format, decode(EVERY_CODE, format), [256, 256, 2], `--format ${format}`);
    for (const route of ["webgpu", "webgl2", "script", ...(format === "e4m11" ? ["webgl1"] : [])]) {
      assert.equal(firstDifference(await read(route, format), right), -1, route);
    }
  });
}

test("a 2D canvas corrupts codes in alpha, which is why there are opaque images", async () => {
  assert.notEqual(firstDifference(await read("canvas", "u16"), decode(EVERY_CODE, "u16")), -1);
});

test("WebGL 1 encodes every value, ties and overflows included", async () => {
  const values = decode(EVERY_CODE);
  // Each product is exact in an f32.
  for (const factor of [1, 1.5, 0.5, 1 + 2 ** -11]) {
    const right = encode(values.map((value) => value * factor), "e4m11");
    assert.equal(firstDifference(Uint8Array.from((await call("encodeInWebGL1", file("e4m11"), factor)).split(",")), right), -1);
  }
});

for (const [image, shape, step] of [["rgba", [256, 256, 2], 1], ["opaque", [256, 256, 2], 1], ["opaque", [256, 256], 1], ["gray16", [256, 256], 1], ["terrain-rgb", [256, 256], 0.7], ["terrarium", [256, 256], 7 / 256]]) {
  test(`all 65,536 codes of the ${image} image of shape ${shape} come through each route`, async () => {
    const codes = decode(EVERY_CODE, "u16").filter((_, i) => shape[2] || i % 2 === 0);
    const values = Float64Array.from(codes, (code) => (code === 65535 ? NaN : code * step - 100));
    const right = pack("raster", values, shape, `--image ${image}${step === 1 ? " --range auto" : ""}`);
    const isNear = (value, i) => Object.is(value, right[i]) || Math.abs(value - right[i]) < step / 100;
    const routes = ["webgpu", "webgl2", "script", ...(["rgba", "gray16"].includes(image) ? [] : ["canvas"])];
    for (const route of routes) {
      const found = await read(route, "raster");
      assert.ok(found.length === right.length && found.every(isNear), route);
    }
    execFileSync("optipng", ["-quiet", "-o1", "-strip", "all", `${folder}/raster.png`]);
    const fitted = step === 1 && { range: Array(shape[2] ?? 1).fill([-100, 65434]), step: [1] };
    assert.ok((await read("webgl2", "raster", { image, ...fitted })).every(isNear), "stripped");
  });
}

test("a transparent pixel of a terrain tile is a gap on each route, as it is to the command", async () => {
  pack("tile", new Float32Array([0x8001, 0x80ff, 0, 0, 0x8002, 0x00ff, 0x8003, 0]), [2, 2, 2], "--format u16");
  execFileSync("optipng", ["-quiet", "-nx", "-strip", "all", `${folder}/tile.png`]);
  sigmapack("unpack tile.png -o tile.npy --image terrarium");
  assert.deepEqual([...load("tile.npy")], [1.5, NaN, 2, NaN]);
  for (const route of ["webgpu", "webgl2", "script"]) {
    assert.deepEqual([...(await read(route, "tile", { image: "terrarium" }))], [1.5, NaN, 2, NaN], route);
  }
});

test("the bilinear sample leaves missing cells out of its blend", async () => {
  pack("gaps", new Float32Array([10, 1, NaN, 2, 20, 3, 60, 6]), [2, 2, 2], "--image opaque --step 1");
  assert.deepEqual(await call("sample", file("gaps"), [0.5, 0.5]), [30, 3, 0.75, 1]);
  assert.deepEqual(await call("sample", file("gaps"), [1, 0]), [0, 2, 0, 1]);
});

const runKernel = (id, inputs, options) => page.evaluate(async (id, inputs, options) => {
  const [{ runKernel }, { device }] = [await import("/src/matrix.js"), await import("/test/browser/routes.js")];
  const convert = (arrays, type) => Object.fromEntries(Object.entries(arrays).map(([name, array]) => [name, type.from(array)]));
  return convert(await runKernel(device, id, convert(inputs, Float32Array), options), Array);
}, id, inputs, options);

test("the reproducible pseudo-inverse has the command's bits", async () => {
  const a = Float32Array.from({ length: 9 * 1001 }, (_, i) => Math.sin(i * i));
  const transposed = (all) => all.map((_, i) => all[i - (i % 9) + (i % 3) * 3 + Math.floor((i % 9) / 3)]);
  save("a.npy", transposed(a), [1001, 3, 3]);
  sigmapack("pinv a.npy -o pinv.npy --method reproducible --rcond 0.25 --device cpu");
  const { pinv } = await runKernel("pinv/mat3/reproducible", { a: [...a] }, { rcond: 0.25 });
  assert.equal(firstDifference(Float32Array.from(pinv), transposed(load("pinv.npy"))), -1);
});

test("every matrix kernel runs, and bad input is named", async () => {
  assert.ok(Object.keys(KERNELS).length > 50);
  for (const [id, { ports }] of Object.entries(KERNELS)) {
    const size = { 16: 2, 36: 3, 48: 4, 64: 4 }[ports[0].bytes];
    const identity = Array.from({ length: ports[0].bytes / 4 }, (_, i) => Number(i % (size + 1) === 0));
    const outputs = await runKernel(id, { a: identity, d: identity });
    const sizes = new Set(Object.values(outputs).flat().map((value) => Math.abs(value.toFixed(5))));
    assert.deepEqual([...sizes].filter(Boolean), id.includes("derivative") ? [] : [1], id);
  }
  await assert.rejects(runKernel("svd/mat3/direct", { a: [1, 2] }), /9 numbers for each item/);
  await assert.rejects(runKernel("svd", { a: [] }), /no kernel has the id/);
});

test("the example moves, and shows its legend and the value under the pointer", async () => {
  const example = await open("example/", (page) => page.setViewport({ width: 1000, height: 630 }));
  await example.waitForFunction(() => document.querySelector("#fastest").textContent.endsWith("m/s"));
  const { x, y, width, height } = await (await example.$("canvas")).boundingBox();
  await example.mouse.move(x + 0.14 * width, y + 0.83 * height);
  assert.equal(await text(example, "output"), "no data");
  await example.mouse.move(x + 0.5 * width, y + 0.4 * height);
  assert.match(await text(example, "output"), /^\d+\.\d m\/s: \d+\.\d east, -?\d+\.\d north$/);
  const before = await example.screenshot();
  await setTimeout(5000);
  assert.notDeepEqual(await example.screenshot({ path: process.env.SIGMAPACK_PICTURE }), before);
  assert.equal(await text(example, "#problem"), "");
  await example.close();
});

test("the example says what the browser lacks", async () => {
  const example = await open("example/", (page) => page.evaluateOnNewDocument(() => (HTMLCanvasElement.prototype.getContext = () => null)));
  await example.waitForFunction(() => document.querySelector("#problem").textContent.includes("no WebGL 2"));
});
