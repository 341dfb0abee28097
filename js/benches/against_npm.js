// `node benches/against_npm.js`: the 3×3 SVD of `sigmapack/cpu` beside npm's packages, on one thread.
// Each gets its matrices in its own form, made beforehand. The peers compute in f64, and we in f32.

import { Matrix, SingularValueDecomposition } from "ml-matrix";
// @ts-expect-error: it has no types
import numeric from "numeric";
import { SVD } from "svd-js";

import { runKernel } from "../src/cpu.js";

const [COUNT, ROUNDS] = [20_000, 15];
const a = Float32Array.from({ length: 9 * COUNT }, (_, i) => Math.sin(i * i));
const nested = Array.from({ length: COUNT }, (_, i) => [0, 3, 6].map((row) => [...a.subarray(9 * i + row, 9 * i + row + 3)]));
const matrices = nested.map((rows) => new Matrix(rows));

/** @type {Record<string, () => unknown>} */
const PEERS = {
  "ml-matrix": () => matrices.map((matrix) => new SingularValueDecomposition(matrix).diagonal),
  numeric: () => nested.map((rows) => numeric.svd(rows).S),
  "svd-js": () => nested.map((rows) => SVD(rows).q),
};

/** @type {(work: () => unknown) => number} */
function nanoseconds(work) {
  const start = performance.now();
  work();
  return (1e6 * (performance.now() - start)) / COUNT;
}

/** @type {(numbers: number[]) => string} */
const median = (numbers) => numbers.toSorted((x, y) => x - y)[ROUNDS >> 1].toFixed(1);

for (const [name, peer] of Object.entries(PEERS)) {
  const rounds = Array.from({ length: ROUNDS }, () => [nanoseconds(() => runKernel("svd/mat3/direct", { a })), nanoseconds(peer)]);
  const [ours, theirs, ratio] = [rounds.map(([own]) => own), rounds.map(([, other]) => other), rounds.map(([own, other]) => other / own)].map(median);
  console.log(`${name}: ${theirs} ns against ${ours} ns, ${ratio} times`);
}
