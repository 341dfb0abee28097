import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

import { runKernel } from "../src/cpu.js";
import { arrayOf } from "../src/ports.js";
import { KERNELS } from "../src/shaders/manifest.js";
import { example, firstDifference, folder, load, pack, save, sigmapack } from "./support.js";

const COUNT = 5001;
const a = Float32Array.from({ length: 9 * COUNT }, (_, i) => Math.sin(i * i));
const transposed = (all) => all.map((_, i) => all[i - (i % 9) + (i % 3) * 3 + Math.floor((i % 9) / 3)]);
const isNear = (found, right, error) => found.length === right.length && right.every((value, i) => Math.abs(found[i] - value) <= error);
save("a.npy", transposed(a), [COUNT, 3, 3]);
mkdirSync(`${folder}/node_modules`);
symlinkSync(process.cwd(), `${folder}/node_modules/sigmapack`);

test("it has the command's results, and with the reproducible method its bits", () => {
  sigmapack("pinv a.npy -o pinv.npy --method reproducible --rcond 0.25 --device cpu");
  assert.equal(firstDifference(runKernel("pinv/mat3/reproducible", { a }, { rcond: 0.25 }).pinv, transposed(load("pinv.npy"))), -1);
  sigmapack("svd a.npy -o s.npy --values-only --precision f64");
  assert.ok(isNear(runKernel("svd-non-negative/mat3/direct", { a }).s, load("s.npy"), 4 * 2 ** -23 * 3));
  assert.ok(isNear(runKernel("clamp/mat2", { a: Float32Array.of(9, 0, 0, 1) }, { min: 2, max: 5 }).result, [5, 0, 0, 2], 1e-6));
});

test("it moves toward targets, and lands on them", () => {
  const [positions, targets] = [Int16Array.of(-32768, 0, 0, 7, 7, 7), Int16Array.of(32767, 0, 0, 9, 8, 5)];
  assert.deepEqual(runKernel("move-toward/vec3/speeds", { positions, targets, speeds: Int16Array.of(64, 3) }).moved, Int16Array.of(-32704, 0, 0, 9, 8, 5));
  assert.deepEqual(runKernel("move-toward32/vec2/speeds", { positions: Int32Array.of(0, 0), targets: Int32Array.of(3e6, -4e6), speeds: Int32Array.of(5e5) }).moved, Int32Array.of(3e5, -4e5));
});

test("it fits a rotation to points", () => {
  const [sources, targets] = [Float32Array.of(0, 0, 1, 0, 0, 2), Float32Array.of(5, 5, 5, 6, 3, 5)];
  const { fits } = runKernel("fit/vec2", { sets: Uint32Array.of(0, 3), sources, targets });
  assert.ok(isNear(fits.subarray(0, 2), [0, 1], 1e-6), String(fits));
  assert.throws(() => runKernel("fit/vec2", { sets: Uint32Array.of(0, 4), sources, targets }), /past its list/);
});

test("every kernel of the package is in the module, writes its results, and takes no items too", () => {
  // A definite matrix, whose numbers also do as any other input.
  const numbers = (length) => Float32Array.from({ length }, (_, at) => (length === 16 && at % 4 === 3 ? +(at === 15) : at % ({ 4: 3, 9: 4 }[length] ?? 5) ? 0.125 : 1 + at / 4));
  for (const [id, { ports }] of Object.entries(KERNELS)) {
    const inputs = (count) => Object.fromEntries(ports.map(({ name, bytes, type, isList }, port) => [name, type?.startsWith("i") ? new (arrayOf({ type }))(new ArrayBuffer(count * bytes)).fill(1 + port) : type ? Uint32Array.from(isList ? [0, 1, 2] : [0, 3].slice(0, 2 * count)) : numbers(((isList ? 3 : count) * bytes) / 4).map((x, at) => (isList ? x + Math.sin(at * at) ** 2 : x))]));
    const found = Object.values(runKernel(id, inputs(1), { min: 0, rcond: 1e-6 })).flatMap((array) => [...array]);
    assert.ok(found.every(Number.isFinite) && found.some((number) => number !== 0), `${id}: ${found}`);
    assert.ok(Object.values(runKernel(id, inputs(0), { min: 0, rcond: 1e-6 })).every((array) => array.length === 0), id);
  }
});

test("each module was built from today's sources", () => {
  const stamp = execFileSync("../scripts/build-wasm", ["--stamp"], { encoding: "utf8" }).trim();
  for (const module of ["cpu", "webp"]) assert.ok(readFileSync(`src/wasm/${module}.js`, "utf8").includes(stamp), "run scripts/build-wasm");
});

test("the import is under 200 KB gzipped", () => {
  const [bundle] = buildSync({ entryPoints: ["src/cpu.js"], bundle: true, format: "esm", write: false }).outputFiles;
  assert.ok(gzipSync(bundle.contents).length < 200_000, `${gzipSync(bundle.contents).length} bytes`);
});

test("the manual's examples run in Node", () => {
  pack("wind", new Float32Array([3, 4]), [1, 1, 2], "--range auto");
  const programs = [example("web", "js").replace('"wind.png"', '(await import("node:fs")).readFileSync("wind.png")'), example("web", "js", "## Matrices")];
  const outputs = programs.map((program) => execFileSync("node", ["--input-type=module", "--eval", program], { cwd: folder, encoding: "utf8" }));
  assert.deepEqual(outputs, ["[ 1, 1, 2 ] 3 4\n", "[ 3, 2, -1 ]\n"]);
});

test("the types know each kernel's ports, and each image", () => {
  writeFileSync(`${folder}/user.mts`, `import { bindKernel, loadPng } from "sigmapack";
    import { runKernel } from "sigmapack/cpu";
    declare const [a, device, b]: [Float32Array, GPUDevice, GPUBuffer];
    const s: Float32Array = runKernel("svd/mat3/direct", { a }).s;
    bindKernel(device, "polar/mat3a", { a: b, r: b, p: b }, { count: 1 });
    loadPng("tile.webp", { image: "rg8" });
    // @ts-expect-error
    runKernel("svd/mat5", { a });
    // @ts-expect-error
    runKernel("polar/mat3", { a }).s;
    // @ts-expect-error
    bindKernel(device, "polar/mat3a", { a: b, r: b }, { count: 1 });
    // @ts-expect-error
    loadPng("tile.webp", { image: "terarium" });`);
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "--types", "@webgpu/types"];
  const { status, stdout } = spawnSync("node_modules/.bin/tsc", [...flags, `${folder}/user.mts`], { encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
