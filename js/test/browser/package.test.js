// The package as a bundler gives it, in each browser and through each API that the browser has.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";

import { build } from "esbuild";

import { decode, encode } from "../../src/codec.js";
import { KERNELS } from "../../src/shaders/manifest.js";
import { EVERY_CODE, FORMATS, IMAGES, example, file, firstDifference, folder, pack, packImage, sigmapack } from "../support.js";
import { BROWSERS, browse } from "./browsers.js";

const three = `${example("web", "js", "## With three.js")}
  const [renderer, pixel] = [new THREE.WebGLRenderer(), new Uint8Array(4)];
  renderer.render(mesh, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
  const gl = renderer.getContext();
  const colorAt = (y) => (gl.readPixels(150, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel), [...pixel]);
  export const [top, bottom, turned] = [colorAt(149), colorAt(0), rotation.elements];`;
const options = { bundle: true, format: "esm", outdir: folder, logLevel: "error" };
await build({ ...options, entryPoints: ["test/browser/routes.js", "test/browser/worker.js"] });
writeFileSync(`${folder}/three.js`, (await build({ ...options, stdin: { contents: three, resolveDir: "." }, write: false })).outputFiles[0].text);
copyFileSync("test/browser/blank.html", `${folder}/index.html`);

const base64 = (name) => file(name).toString("base64");
const EXPECTED = { chromium: "values,worker,script,webgl2,webgpu", firefox: "values,worker,script,webgl2,webgpu", webkit: "values,worker,script,webgl2" };

for (const name of Object.keys(BROWSERS)) {
  describe(name, async () => {
    const page = await (await browse(folder, { name }))("");
    const call = (name, ...values) => page.evaluate(async (name, values) => (await import("/routes.js"))[name](...values), name, values);
    const read = async (route, image, fallback = null) => new Float32Array(Uint32Array.from((await call("read", route, base64(image), fallback)).split(",")).buffer);
    const routes = await call("routes");

    test("it has the APIs that it is known to have", () => assert.ok(routes.join().startsWith(EXPECTED[name]), routes.join()));

    test("all 65,536 codes of each format come through each route", async () => {
      for (const format of FORMATS) {
        const right = pack(format, decode(EVERY_CODE, format), [256, 256, 2], `--format ${format}`);
        for (const route of [...routes, ...(format === "e4m11" ? ["webgl1"] : [])]) {
          assert.equal(firstDifference(await read(route, `${format}.png`), right), -1, `${format}, ${route}`);
        }
      }
    });

    test("WebGL 1 encodes every value, ties and overflows included", async () => {
      // Each product is exact in an f32.
      for (const factor of [1, 1.5, 0.5, 1 + 2 ** -11]) {
        const right = encode(decode(EVERY_CODE).map((value) => value * factor), "e4m11");
        assert.equal(firstDifference(Uint8Array.from((await call("encodeInWebGL1", base64("e4m11.png"), factor)).split(",")), right), -1);
      }
    });

    for (const image of IMAGES) {
      test(`the ${image[0]} image of shape ${image[1]} comes through each route, with its gap`, async () => {
        const right = packImage("raster", image);
        const isNear = (value, i) => Object.is(value, right[i]) || Math.abs(value - right[i]) < image[2] / 100;
        for (const route of routes) {
          const found = await read(route, "raster.png");
          assert.ok(found.length === right.length && found.every(isNear), route);
        }
      });
    }

    test("a transparent pixel of a terrain tile is a gap on each route, in a PNG and in a WebP", async () => {
      pack("tile", new Float32Array([0x8001, 0x80ff, 0, 0, 0x8002, 0x00ff, 0x8003, 0]), [2, 2, 2], "--format u16");
      execFileSync("optipng", ["-quiet", "-strip", "all", `${folder}/tile.png`]);
      execFileSync("cwebp", ["-quiet", "-lossless", `${folder}/tile.png`, "-o", `${folder}/tile.webp`]);
      for (const route of routes) {
        for (const tile of ["tile.png", "tile.webp"]) assert.deepEqual([...(await read(route, tile, { image: "terrarium" }))], [1.5, NaN, 2, NaN], route);
      }
    });

    test("the manual's example for three.js draws the north at the top, and finds a rotation", async () => {
      pack("wind", new Float32Array([0, 20, 0, 20, 5, 0, 5, 0]), [2, 2, 2], "--range auto");
      const { top, bottom, turned } = await page.evaluate(async () => ({ ...(await import("/three.js")) }));
      assert.deepEqual([top, bottom], [[255, 255, 255, 255], [64, 64, 64, 255]]);
      assert.deepEqual(turned.map((entry) => Math.round(entry) + 0), [0, 1, 0, -1, 0, 0, 0, 0, 1]);
    });

    test("the CPU's reproducible bits are the command's", async () => {
      const a = Array.from({ length: 9 }, (_, i) => Math.fround(Math.sin(i * i + 1)));
      writeFileSync(`${folder}/a.csv`, [0, 3, 6, 1, 4, 7, 2, 5, 8].map((at) => a[at]).join());
      const right = sigmapack("rotation a.csv -o - --method reproducible --quat").toString().trim().split("\n").at(-1).split(",").map(Math.fround);
      for (const where of ["cpu", ...routes.slice(4)]) assert.deepEqual((await call("run", where, "closest-quat/mat3/reproducible", { a })).q, right, where);
    });

    if (!routes.includes("webgpu")) return;

    test("a sample has no seam around the globe, or between tiles that share an edge", async () => {
      const x = async (image, u, sibling) => (await call("sample", base64(image), [u, 0.5], sibling))[0];
      pack("west", new Float32Array([0, 8, 16, 40]), [1, 4], "--image opaque --step 1");
      pack("east", new Float32Array([40, 0, 4, 8]), [1, 4], "--image opaque --step 1");
      for (const [u, right] of [[0, 20], [1, 20], [-0.0625, 30], [2.125, 0], [0.25, 4]]) assert.equal(await x("west.png", u, "_wrapped"), right);
      assert.deepEqual([await x("west.png", 0.5, "_tile"), await x("west.png", 1, "_tile"), await x("east.png", 0, "_tile")], [12, 40, 40]);
    });

    test("a sample leaves gaps out of its blend", async () => {
      pack("gaps", new Float32Array([10, 1, NaN, 2, 20, 3, 60, 6]), [2, 2, 2], "--image opaque --step 1");
      assert.deepEqual(await call("sample", base64("gaps.png"), [0.5, 0.5]), [30, 3, 0.75, 1]);
      assert.deepEqual(await call("sample", base64("gaps.png"), [1, 0]), [0, 2, 0, 1]);
    });

    test("every kernel gives on the GPU what it does on the CPU", { skip: name !== "chromium" && "one browser is enough" }, async () => {
      for (const [id, { ports }] of Object.entries(KERNELS).filter(([id]) => !id.includes("mat3a"))) {
        const inputs = inputsFor(ports);
        const [gpu, cpu] = [await call("run", "gpu", id, inputs, { min: 2.5, rcond: 1e-6 }), await call("run", "cpu", id, inputs, { min: 2.5, rcond: 1e-6 })];
        // The signs of the signed SVD's vectors may differ by device.
        const size = id.startsWith("svd/") ? Math.abs : Number;
        for (const port in cpu) assert.ok(cpu[port].every((value, i) => Math.abs(size(value) - size(gpu[port][i])) <= 1e-4 * (1 + Math.abs(value))), `${id}: ${port}`);
      }
      const long = { sets: [0, 9000], points: Array.from({ length: 27000 }, (_, i) => (1 + (i % 3)) * Math.sin(i * i)) };
      const [shared, alone] = [await call("run", "gpu", "fit-plane/vec3", long), await call("run", "cpu", "fit-plane/vec3", long)];
      assert.ok(alone.planes.every((value, i) => Math.abs(value - shared.planes[i]) <= 1e-4), String(shared.planes));
      await assert.rejects(call("run", "gpu", "svd/mat3/direct", { a: [1, 2] }), /9 numbers for each item/);
      await assert.rejects(call("run", "gpu", "svd", { a: [] }), /no kernel has the id/);
    });
  });
}

/** One item: a positive definite matrix, or five points. */
function inputsFor(ports) {
  const MATRICES = { 16: [3, 1, 1, 2], 36: [4, 1, 0.5, 1, 3, 0.25, 0.5, 0.25, 2], 48: [4, 1, 0, 1, 3, 0, 0, 0, 2, 7, 8, 9], 64: [4, 1, 0, 0, 1, 3, 0, 0, 0, 0, 2, 0, 7, 8, 9, 1] };
  const numbers = ({ name, bytes, type, isList }, port) => {
    const own = { sets: [0, 5], indices: [4, 2, 0, 1, 3], weights: [1, 2, 1, 3, 1], speeds: [500] }[name];
    if (type?.startsWith("i")) return own ?? Array.from({ length: bytes / (type.slice(1) / 8) }, (_, i) => 30000 * Math.sin(i + 4 * port));
    return own ?? (isList || !MATRICES[bytes] ? Array.from({ length: ((isList ? 5 : 1) * bytes) / 4 }, (_, i) => Math.sin(i * i + port)) : MATRICES[bytes]);
  };
  return Object.fromEntries(ports.filter(({ isOutput }) => !isOutput).map((port, at) => [port.name, numbers(port, at)]));
}
