import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { loadPng } from "../src/index.js";
import { IMAGES, file, firstDifference, folder, load, pack, packImage, sigmapack } from "./support.js";

const run = (line) => execFileSync(line.split(" ")[0], ["-quiet", ...line.split(" ").slice(1)], { cwd: folder });
const valuesIn = async (name, fallback) => (await loadPng(file(name), fallback)).values;
// A direction's code is exact, but making a unit vector of it rounds.
const areNear = (found, right) => found.length === right.length && found.every((value, i) => Math.abs(value - right[i]) < 5e-7);

for (const image of IMAGES) {
  test(`the ${image[0]} image of shape ${image[1]} has the command's values, interlaced or not`, async () => {
    const right = packImage("raster", image);
    assert.equal(firstDifference(await valuesIn("raster.png"), right), -1);
    run("optipng -o1 -i1 -force raster.png");
    assert.equal(firstDifference(await valuesIn("raster.png"), right), -1);
  });
}

test("so has an image that an optimizer made a palette or a grey of", async () => {
  for (const [values, flags] of [[[0, 65535, 0], "gray16 --range 0:65535"], [[257, 514, 771], "gray16 --range 0:65535"], [[1, 2, NaN], "rgb24"], [[5, 9, 7], "opaque"]]) {
    const right = pack("few", Float32Array.from({ length: 3 * 999 }, (_, i) => values[(i * i) % 7 % 3]), [81, 37], `--image ${flags}`);
    run("optipng few.png");
    assert.equal(firstDifference(await valuesIn("few.png"), right), -1, flags);
  }
});

test("so have directions, in any shape", async () => {
  for (const [format, shape] of [["oct8", [5, 3]], ["oct8", [2, 3, 3]], ["oct16", [2, 3, 3]], ["quat16", [2, 3, 4]]]) {
    const right = pack("normals", Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => Math.cos(i * i)), shape, `--format ${format}`);
    assert.ok(areNear(await valuesIn("normals.png"), right), format);
  }
});

test("so has each PNG that a release wrote", async () => {
  const stored = readdirSync("../tests/data", { recursive: true }).filter((name) => name.endsWith(".png"));
  assert.ok(stored.length > 5);
  for (const name of stored) {
    sigmapack(`unpack ${process.cwd()}/../tests/data/${name} -o old.npy`);
    const [found, right] = [(await loadPng(readFileSync(`../tests/data/${name}`))).values, load("old.npy")];
    assert.ok(/oct|quat/.test(name) ? areNear(found, right) : firstDifference(found, right) === -1, name);
  }
});

test("other people's wind maps and tiles are read, as PNG and as lossless WebP", async () => {
  pack("bytes", new Float32Array([0xff00, 0x00ff, 0x3300, 0x07ff]), [1, 2, 2], "--format u16");
  run("optipng -strip all bytes.png");
  run("cwebp -lossless bytes.png -o bytes.webp");
  for (const name of ["bytes.png", "bytes.webp"]) {
    assert.deepEqual([...(await valuesIn(name, { image: "rg8", range: [[-20, 20], [-10, 10]] }))], [20, -10, -12, -10]);
    assert.deepEqual([...(await valuesIn(name, { image: "rgb24", range: [[-5, 8e6]], step: [0.5] }))], [0xff0000 / 2 - 5, 0x330007 / 2 - 5]);
  }
});

test("what would be misread is refused by name", async () => {
  pack("small", new Float32Array([1, 2, 1, 3]), [1, 2, 2], "--image rg8 --range 1:3");
  const damaged = file("small.png");
  damaged[damaged.length - 20] ^= 1;
  run("optipng -strip all small.png");
  run("cwebp small.png -o lossy.webp");
  pack("tile", new Float32Array([100, 200]), [1, 2], "--image terrarium");
  run("optipng -strip all tile.png");
  for (const [bytes, fallback, cause] of [
    [damaged, undefined, /damaged PNG/],
    [file("small.png"), undefined, /does not describe itself/],
    [file("small.png"), { range: [[1, 3]] }, /8-bit wind map/],
    [file("small.png"), { image: "rg8" }, /needs a range/],
    [file("tile.png"), { image: "terrain-rgb" }, /read it as terrarium/],
    [file("lossy.webp"), { image: "terrarium" }, /lossy WebP/],
    [Uint8Array.of(255, 216, 255, 224), { image: "terrarium" }, /JPEG/],
    ["wind.png", undefined, /pass its bytes/],
  ]) {
    await assert.rejects(loadPng(bytes, fallback), cause);
  }
});
