// The command, in a scratch folder, as the authority on every byte.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { COMMAND } from "../tools/command.js";

export const folder = mkdtempSync(join(tmpdir(), "sigmapack-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const FORMATS = ["e4m11", "f16", "bf16", "unorm16", "snorm16", "u16"];

/** RGBA bytes with each code once in each half. */
export const EVERY_CODE = Uint8Array.from({ length: 4 << 16 }, (_, i) => [i >> 10, i >> 2, ~i >> 10, ~i >> 2][i % 4]);

export const sigmapack = (line) => execFileSync(COMMAND, line.split(" "), { cwd: folder, stdio: "pipe" });

export function save(name, values, shape) {
  const header = `{'descr': '<f${values.BYTES_PER_ELEMENT}', 'fortran_order': False, 'shape': (${shape},), }`.padEnd(117);
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1");
  writeFileSync(join(folder, name), Buffer.concat([start, new Uint8Array(values.buffer)]));
}

export function load(name) {
  const bytes = readFileSync(join(folder, name));
  const Type = bytes.subarray(0, 64).includes("<f8") ? Float64Array : Float32Array;
  return new Type(Uint8Array.from(bytes.subarray(10 + bytes.readUInt16LE(8))).buffer);
}

/** Writes NAME.png, and gives what `unpack` makes of it. */
export function pack(name, values, shape, flags) {
  save("in.npy", values, shape);
  sigmapack(`pack in.npy -o ${name}.png ${flags}`);
  sigmapack(`unpack ${name}.png -o out.npy`);
  return load("out.npy");
}

export const file = (name) => readFileSync(join(folder, name));

/** Each kind of image, with every 16-bit code or as many as it has: its flags, its shape and its step. */
export const IMAGES = [
  ["rgba --range auto", [256, 256, 2], 1],
  ["opaque --range auto", [256, 256, 2], 1],
  ["opaque --range auto", [256, 256], 1],
  ["gray16 --range auto", [256, 256], 1],
  ["terrain-rgb --fill 0", [256, 256], 0.7],
  ["terrarium --fill 0", [256, 256], 7 / 256],
  ["rg8 --range=-100:65435", [256, 256, 2], 1],
  ["rgb24 --range=-100:65435 --step 0.25", [256, 256], 1],
];

/** Writes NAME.png with one gap, and gives what `unpack` makes of it. */
export function packImage(name, [flags, shape, step]) {
  const each = shape[2] ?? 1;
  const code = (i) => (i % each ? 65534 - Math.floor(i / each) : Math.floor(i / each));
  return pack(name, Float64Array.from({ length: each << 16 }, (_, i) => (i >= each * 65535 ? NaN : code(i) * step - 100)), shape, `--image ${flags}`);
}

/** The first block of code in this language on a page of the manual, after the text `after`. */
export function example(page, language, after = "") {
  const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8");
  return text.slice(text.indexOf(after)).match(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s"))[1];
}

export const firstDifference = (a, b) => (a.length === b.length ? a.findIndex((value, i) => !Object.is(value, b[i])) : "lengths");
