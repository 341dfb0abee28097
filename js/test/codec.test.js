import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { findText } from "../src/chunks.js";
import { decode, encode, loadPng } from "../src/index.js";
import { EVERY_CODE, FORMATS, firstDifference, folder, pack } from "./support.js";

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
  });
}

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

test("a PNG's metadata is found, and its loss is named", async () => {
  pack("small", new Float32Array([1, 2]), [1, 2], "--image opaque");
  const read = () => readFileSync(`${folder}/small.png`);
  assert.deepEqual(JSON.parse(await findText(read())).range, [[1, 2]]);
  execFileSync("optipng", ["-quiet", "-strip", "all", `${folder}/small.png`]);
  await assert.rejects(loadPng(new Blob([read()])), /does not describe itself/);
});

test("the shaders and the declarations are current", () => {
  execFileSync("node", ["tools/generate.js", "--check"], { stdio: "pipe" });
});
