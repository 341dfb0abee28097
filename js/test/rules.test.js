// The cases that the command and Python are held to as well.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { encode as encodePng } from "fast-png";

import { runKernel } from "../src/cpu.js";
import { decode, encode, loadPng } from "../src/index.js";

const RULES = JSON.parse(readFileSync(new URL("../../tests/data/rules.json", import.meta.url)));

const WAYS = {
  pairs: ({ pairs, format }) => decode(encode(pairs.flat().map((value) => value ?? NaN), format), format),
  async images({ pixels, depth = 8, chunk, image, range }) {
    const data = (depth === 8 ? Uint8Array : Uint16Array).from(pixels.flat());
    const file = encodePng({ width: pixels.length, height: 1, depth, channels: pixels[0].length, data, text: chunk && { sigmapack: JSON.stringify(chunk) } });
    return (await loadPng(file, { image, range })).values;
  },
  reproducible_pinv: ({ a, rcond }) => runKernel("pinv/mat3/reproducible", { a: Float32Array.from(a.flat()) }, { rcond }).pinv,
};

test("each kind of case has a way to run", () => assert.deepEqual(Object.keys(RULES), ["about", ...Object.keys(WAYS)]));

for (const [kind, run] of Object.entries(WAYS)) {
  for (const rule of RULES[kind]) {
    test(`${kind}: ${rule.id}`, async () => {
      if (rule.refused) return assert.rejects(async () => run(rule), new RegExp(rule.refused));
      const found = Array.from(await run(rule));
      const isRight = (right, i) => (right === null ? Number.isNaN(found[i]) : Math.abs(found[i] - right) <= (rule.share ?? 0) * Math.max(Math.abs(right), 1));
      assert.ok(found.length === rule.values.length && rule.values.every(isRight), String(found));
    });
  }
}
