import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { decode, decodePixels, encode, loadPng } from "../src/index.js";
import { EVERY_CODE, FORMATS, firstDifference, pack } from "./support.js";

for (const format of FORMATS) {
  test(`${format} rounds as the command does, around every boundary`, () => {
    const values = decode(EVERY_CODE, format).filter((_, i) => i % 2 === 0);
    const around = (x) => (Math.abs(x) < 3.39e38 ? [x, x * (1 - 1e-12), x * (1 + 1e-12)] : [x, Infinity, -Infinity]);
    const edges = Array.from(values).flatMap((value, i) => [...around(value), ...around((value + values[i + 1]) / 2)]);
    const numbers = Float64Array.from([...edges, -0, 1e30, -1e30, 1e-50]);
    for (const rounding of ["nearest", "truncate"]) {
      const right = pack("edges", numbers, [numbers.length], `--format ${format} --round ${rounding}`);
      const at = firstDifference(decode(encode(numbers, format, rounding), format), right);
      assert.equal(at, -1, `${numbers[at]}, ${rounding}`);
    }
    const noisy = pack("edges", numbers, [numbers.length], `--format ${format} --round stochastic --seed 4000000000`);
    const at = firstDifference(decode(encode(numbers, format, "stochastic", "rgba", 4e9), format), noisy);
    assert.equal(at, -1, `${numbers[at]}, stochastic`);
  });
}

for (const [format, numbers] of [["oct8", 3], ["oct16", 3], ["quat10", 4], ["quat16", 4]]) {
  test(`${format} has the command's codes`, () => {
    const values = Float64Array.from({ length: 20000 * numbers }, (_, i) => (i < 2000 ? (i * i) % 7 - 2.5 : Math.sin(i * i) * 10 ** ((i / numbers | 0) % 400 - 200)));
    const [right, found] = [pack("directions", values, [20000, numbers], `--format ${format}`), decode(encode(values, format), format)];
    assert.equal(found.findIndex((value, i) => !(Math.abs(value - right[i]) < 5e-7)), -1);
    assert.throws(() => encode(new Float32Array(numbers), format), /no direction/);
  });
}

test("native bytes are a typed array's", () => {
  assert.deepEqual([...new Int16Array(encode([1, -1], "snorm16", "nearest", "native").buffer)], [32767, -32767]);
  assert.deepEqual([...decode(Uint16Array.of(258, 7).buffer, "u16", "native")], [258, 7]);
});

test("the bytes are the documented ones", () => {
  assert.deepEqual([...encode([1, -1])], [168, 0, 40, 0]);
  assert.deepEqual([...encode([258, -1], "u16,snorm16")], [1, 2, 128, 1]);
});

test("bad input names its cause", async () => {
  assert.throws(() => encode([1]), /two numbers/);
  assert.throws(() => encode([1, 2], "constructor"), /unknown format/);
  assert.throws(() => encode([1, 2], "f16", "up"), /unknown rounding/);
  assert.throws(() => decode([1, 2]), /four bytes/);
  await assert.rejects(loadPng(new Blob(["<html>"])), /no PNG/);
});

test("what the default format would lose is refused, and a named one saturates", () => {
  for (const pairs of [[3000, 1], [1, NaN], [-Infinity, 1], [1e-6, 2e-6]]) assert.throws(() => encode(pairs), /"bf16"/);
  assert.deepEqual([...decode(encode([3000, NaN], "e4m11"))], [2047.5, 0]);
});

test("only numbers are encoded", () => {
  const wrong = [[[1, 2], [3, 4]], [{ x: 1 }, { x: 2 }], ["1.5", "2"], [undefined, null], Object.assign([], { length: 2 }), 1, "12", new ArrayBuffer(8), new BigInt64Array(2)];
  for (const pairs of wrong) assert.throws(() => encode(pairs, "f16"), TypeError);
});

test("bytes are read from any holder of bytes, and from nothing else", () => {
  const bytes = Uint8Array.of(9, 9, 9, 9, 168, 0, 40, 0);
  const imageData = { data: new Uint8ClampedArray(bytes.slice(4)), [Symbol.toStringTag]: "ImageData" };
  for (const same of [bytes.slice(4).buffer, new DataView(bytes.buffer, 4), Array.from(bytes.subarray(4)), imageData]) {
    assert.deepEqual([...decode(same)], [1, -1]);
    assert.deepEqual([...decodePixels(same, { shape: [2], format: "e4m11" })], [1, -1]);
  }
  for (const type of [Uint32Array, Int8Array, Float32Array]) assert.throws(() => decode(new type(4)), TypeError);
  for (const first of [300, 0.5, -1, "1"]) assert.throws(() => decode([first, 0, 0, 0]), RangeError);
});

test("pixels are decoded only as they are described, with their gaps and their digits", () => {
  const raster = (image, low = 0) => ({ shape: [1, 2], raster: { image, low: [low, low], quantum: [1, 1], nodata: [65536, 65536] } });
  const [OPAQUE, TERRARIUM] = [1, 6];
  assert.deepEqual([...decodePixels([0, 0, 0, 255, 128, 5, 0, 255], raster(TERRARIUM))], [NaN, 5]);
  assert.deepEqual([...decodePixels([0, 0, 0, 0, 1, 244, 0, 255], raster(OPAQUE))], [NaN, 500]);
  assert.deepEqual(decodePixels([0, 1, 0, 255, 0, 2, 0, 255], raster(OPAQUE, 1.7e9)), Float64Array.of(1.7e9 + 1, 1.7e9 + 2));
  assert.throws(() => decodePixels(new Uint8Array(8), { shape: [1, 2], image: "terrarium" }), TypeError);
  assert.throws(() => decodePixels(new Uint8Array(12), raster(TERRARIUM)), /its own size/);
});

test("the shaders and the declarations are current", () => {
  execFileSync("node", ["tools/generate.js", "--check"], { stdio: "pipe" });
});
