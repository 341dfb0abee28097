// The conformance page as a visitor meets it, and dumps as a driver's author does.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { COMMAND } from "../../tools/command.js";
import { folder, sigmapack } from "../support.js";
import { browse, text } from "./browsers.js";

const open = await browse(`${dirname(COMMAND)}/../conformance-page`);

const PATIENT = { timeout: process.env.SIGMAPACK_FILTER ? 60_000 : 25 * 60_000, polling: 100 };
const finished = (page) => page.waitForSelector("#run:enabled", PATIENT);
const saved = (page, kind) => page.$eval(`#${kind}`, async (link) => (await fetch(link.href)).text());

const underWay = (page) => page.waitForFunction(() => document.querySelector("progress").value > 2, PATIENT);

/** Both reports are whole, and the command can compare with the JSON, which this gives. */
async function wholeReports(page) {
  const json = await saved(page, "json");
  writeFileSync(`${folder}/page.json`, json);
  const { status, stderr } = spawnSync(COMMAND, ["conform", "--device", "cpu", "--filter", "det/mat2/gaussian", "--compare", `${folder}/page.json`], { encoding: "utf8" });
  assert.equal(status, 0, stderr);
  assert.match(await saved(page, "html"), /Every case.*<\/html>/s);
  return JSON.parse(json);
}

/** Makes each worker run `fault` first. */
function plant(fault) {
  const address = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  globalThis.Worker = class extends Worker {
    constructor(path, options) {
      super(address(`import "${address(fault)}"; import "${new URL(path, location)}";`), options);
    }
  };
}

async function start(filter, { device = "gpu", fault, query = "" } = {}) {
  const page = await open(query, (page) => fault && page.evaluateOnNewDocument(plant, fault));
  await page.setViewport({ width: 360, height: 740 });
  await page.type("#filter", filter);
  await page.select("#device", device);
  await finished(page);
  await page.click("#run");
  return page;
}

for (const device of ["gpu", "cpu"]) {
  test(`every case passes on the ${device}, which the verdict names, at a phone's width`, async () => {
    const filter = process.env.SIGMAPACK_FILTER ?? "";
    const page = await start(filter, { device });
    await finished(page);
    console.log(await text(page, "#status"));
    assert.equal(await text(page, "#failures"), "");
    assert.match(await text(page, "#status"), device === "gpu" ? /swiftshader.* software adapter/ : /CPU was checked, and no GPU/);
    assert.equal(await page.$eval("#status", (status) => status.className), "");
    const { passed, partial, system, devices } = JSON.parse(await saved(page, "json"));
    assert.ok(passed && partial === Boolean(filter) && system.includes("Chrome") && devices[0].cases.length > (filter ? 0 : 1000));
    assert.equal(devices[0].kind, device === "gpu" ? "software" : "cpu");
    assert.equal((await text(page, "#profile")).includes("How is a sum rounded?to nearest"), device === "gpu");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.setContent(await saved(page, "html"));
    assert.match(await text(page, "h1"), /all pass/);
    assert.ok(await page.$eval("svg", (plot) => plot.clientWidth === plot.viewBox.baseVal.width), "a plot is shrunk");
    await page.screenshot({ path: process.env.SIGMAPACK_REPORT_PICTURE, fullPage: Boolean(filter) });
    await page.close();
  });

  test(`a run on the ${device} can be stopped, whatever the menu says, and a bad filter then loses nothing`, async () => {
    const page = await start("", { device });
    await underWay(page);
    await page.select("#device", device === "gpu" ? "cpu" : "gpu");
    await page.click("#stop");
    await finished(page);
    await page.type("#filter", "<b>abacus</b>");
    await page.click("#run");
    await finished(page);
    assert.match(await text(page, "#problem"), /no case matches `<b>abacus/);
    const { passed, stopped, partial, devices } = JSON.parse(await saved(page, "json"));
    assert.ok(stopped && partial && !passed && !devices[0].passed && devices[0].cases.length > 2);
    assert.match(await text(page, "#status"), /^Stopped.*partial result, of \d+ of its \d+ cases/);
    assert.match(await saved(page, "html"), /report is partial/);
    await page.close();
  });
}

test("a faulty driver's failures are shown as they happen", async () => {
  const fault = `const make = GPUDevice.prototype.createShaderModule;
    GPUDevice.prototype.createShaderModule = function (module) {
      return make.call(this, { ...module, code: module.code.replace("0.3333304", "0.3") });
    }`;
  const page = await start("", { fault });
  await page.waitForFunction(() => document.querySelector("#failures pre") && document.querySelector("#run").disabled, PATIENT);
  await page.click("#stop");
  await finished(page);
  await page.screenshot({ path: process.env.SIGMAPACK_PAGE_PICTURE });
  assert.match(await text(page, "#status"), /\d+ of \d+ cases fail/);
  assert.match(await text(page, "#failures"), /input[^]*residual/);
  await page.close();
});

for (const [kind, hang] of [["never answers", "new Promise(() => {})"], ["blocks its thread", "(() => { for (;;); })()"]]) {
  test(`a driver that ${kind} meets the time limit, and the report names the case`, async () => {
    const fault = `const [map, make] = [GPUBuffer.prototype.mapAsync, GPUDevice.prototype.createShaderModule];
      let shaders = 0;
      GPUDevice.prototype.createShaderModule = function (module) { shaders++; return make.call(this, module); };
      GPUBuffer.prototype.mapAsync = function (...all) { return shaders > 1 ? ${hang} : map.apply(this, all); }`;
    const page = await start("svd/mat2/direct/gaussian eigh/mat2/gaussian pinv/mat2/gaussian", { fault, query: "?seconds=3" });
    await finished(page);
    const [first, second, ...rest] = (await wholeReports(page)).devices[0].cases;
    assert.deepEqual([first.passed, second.id, second.error, rest], [true, "eigh/mat2/gaussian", "the device hung: no answer in 3s", []]);
    await page.close();
  });
}

test("families are picked from a list, and a filter that the device cannot run is named", async () => {
  const page = await start("det/mat2/gaussian svd/dmat3");
  await finished(page);
  assert.match(await text(page, "#problem"), /`svd\/dmat3` computes in f64/);
  await page.$eval("#filter", (input) => (input.value = ""));
  await page.click("summary");
  await (await page.waitForSelector("[value=length]")).click();
  await page.click("#run");
  await finished(page);
  const { cases } = JSON.parse(await saved(page, "json")).devices[0];
  assert.ok(cases.length > 1 && cases.every(({ id }) => id.startsWith("length/")));
  await page.close();
});

test("it says on load that there is no WebGPU, or no adapter", async () => {
  for (const [lack, cause] of [["delete Navigator.prototype.gpu", /no WebGPU. Update/], ["GPU.prototype.requestAdapter = async () => null", /no adapter. Turn on/]]) {
    const page = await open("", (page) => page.evaluateOnNewDocument(lack));
    await page.waitForSelector("#problem:not(:empty)");
    assert.match(await text(page, "#problem"), cause);
    await page.close();
  }
});

test("a driver that is busy can be stopped, and both reports are whole", async () => {
  const page = await start("", { fault: "let maps = 0; const map = GPUBuffer.prototype.mapAsync; GPUBuffer.prototype.mapAsync = function (...all) { while (maps > 9); maps++; return map.apply(this, all); }" });
  await underWay(page);
  await setTimeout(2000);
  await page.click("#stop");
  await finished(page);
  const { stopped, devices } = await wholeReports(page);
  assert.ok(stopped && !devices[0].passed && devices[0].cases.every(({ passed }) => passed));
  await page.close();
});

test("a run goes on after its tab was suspended for longer than the time limit", async () => {
  const page = await start("svd/mat2/direct", { query: "?seconds=8" });
  await underWay(page);
  const session = await page.createCDPSession();
  await session.send("Page.setWebLifecycleState", { state: "frozen" });
  await setTimeout(22_000);
  await session.send("Page.setWebLifecycleState", { state: "active" });
  await page.waitForFunction(() => !document.querySelector("#run").disabled, PATIENT);
  assert.match(await text(page, "#status"), /^Done.*all \d+ pass/);
  await page.close();
});

test("it runs in a browser that lacks the newest functions", async () => {
  const fault = "delete Promise.withResolvers; delete GPUAdapter.prototype.info; delete GPUDevice.prototype.adapterInfo";
  for (const device of ["gpu", "cpu"]) {
    const page = await start("det/mat2/gaussian", { device, fault });
    await finished(page);
    assert.match(await text(page, "#status"), /^Done.*all 1 pass/, await text(page, "#problem"));
    await page.close();
  }
});

test("a new run clears the last verdict, its progress is in view, and the ticked families are counted", async () => {
  const page = await start("det/mat2/gaussian");
  await finished(page);
  await page.click("summary");
  for (const family of ["svd", "eigh"]) await (await page.waitForSelector(`[value=${family}]`)).click();
  assert.match(await text(page, "summary"), /2 picked/);
  const atOnce = await page.$eval("#run", (run) => (run.click(), [document.querySelector("#status").textContent, document.querySelector("#saves").hidden]));
  assert.deepEqual(atOnce, ["Loading the suite…", true]);
  for (const selector of ["progress", "#status", "#stop"]) assert.ok(await (await page.$(selector)).isIntersectingViewport(), selector);
  await page.close();
});

test("what keeps a run from starting is named, with a remedy", async () => {
  for (const [fault, cause] of [
    ["GPUAdapter.prototype.requestDevice = async () => { throw new DOMException('too many devices', 'OperationError'); }", /refused to open the GPU \(too many devices\). Restart/],
    ["GPUAdapter.prototype.requestDevice = () => new Promise(() => {})", /did not open in 3s. Restart/],
    ["globalThis.fetch = async () => new Response('', { status: 404 })", /WebAssembly did not load.*reload/],
  ]) {
    const page = await start("det/mat2/gaussian", { fault, query: "?seconds=3" });
    await finished(page);
    assert.match(await text(page, "#problem"), cause);
    assert.ok(await page.$eval("progress", (bar) => bar.hidden));
    await page.close();
  }
});

test("the quick check comes first, and passes with a time for each case", async () => {
  const page = await open("");
  await finished(page);
  await page.click("button");
  await finished(page);
  const { passed, partial, devices: [{ cases }] } = await wholeReports(page);
  assert.ok(passed && partial && cases.every(({ seconds }) => seconds > 0));
  const listed = spawnSync(COMMAND, ["conform", "--quick", "--list"], { encoding: "utf8" }).stdout.trim().split("\n");
  assert.deepEqual(cases.map(({ id }) => id), listed.filter((id) => !/\/d(mat|vec)/.test(id)));
  await page.close();
});

test("each kind of dump replays from its page alone, which fails a faulty driver and says how", async () => {
  const cases = [
    "svd/mat3/direct/gaussian", "svd/mat3/direct/rank1", "svd/mat3/direct/all-equal", "logm/mat3/non-finite", "polar/mat3/strided", "fit/vec3/rod", "fit-plane/vec2/long",
    "polar/mat3/reproducible/coalesced", "pinv/mat2/reproducible/in-place", "eigh/mat3/reproducible/planar", "length/vec3/random", "pack/u16,e4m11/nearest/region",
    "pack/u16,e4m11/stochastic/strided", "unpack-fitted/-20.1*/buffer", "unpack/f16/uint-texture", "fragment/u16/nearest/decode/all-codes",
  ];
  sigmapack(`conform --device gpu --dump dump --filter ${cases.join(" --filter ")}`);
  assert.throws(() => sigmapack("conform --device gpu --dump dump"), /not empty/);
  const replay = async (name, edit) => {
    const page = await open("");
    await page.setOfflineMode(true);
    if (edit) await page.evaluateOnNewDocument(miscompile, edit);
    await page.goto(`file://${folder}/dump/device1/${name}/replay.html`);
    await page.waitForSelector("#verdict[class]", PATIENT);
    return (await Promise.all([text(page, "#verdict"), text(page, "#details")]).finally(() => page.close())).join("\n");
  };
  const names = readdirSync(`${folder}/dump/device1`);
  assert.equal(names.length, cases.length);
  for (const name of names) assert.match(await replay(name), /^PASS.*returned: .*expected: /s, name);
  for (const [name, edit, verdict] of [
    ["svd_mat3_direct_gaussian", ["m[2] * turn.x - m[1]", "m[2] * turn.x + m[1]"], /^FAIL: \d{4} of 4097 items.*wrong: +u\[/s],
    ["length_vec3_random", ["sp_process();", "sp_process(); if sp_item == 4u { lengths[0] ^= 1u; }"], /^FAIL: 1 of .*item 4\n.*hex .*wrong: +lengths\[0\]$/s],
    ["polar_mat3_strided", ["sp_set_p(p);", "sp_set_p(p); sp_bound0[0] = 0u;"], /^FAIL: \d bytes changed that no output names/],
  ]) assert.match(await replay(name, edit), verdict);
});

/** A driver that gets one expression wrong. */
function miscompile([from, to]) {
  const create = GPUDevice.prototype.createShaderModule;
  GPUDevice.prototype.createShaderModule = function ({ code }) {
    return create.call(this, { code: code.replace(from, to) });
  };
}

// Last, since the browser may not give its GPU back.
test("when the GPU's process crashes, the remaining cases say so, and both reports are whole", async () => {
  const page = await start("svd/*");
  await underWay(page);
  await (await page.browser().target().createCDPSession()).send("Browser.crashGpuProcess");
  await finished(page);
  const { stopped, passed, devices: [{ cases }] } = await wholeReports(page);
  assert.ok(!stopped && !passed && cases[0].passed && cases.length > 100);
  assert.ok(cases.slice(-50).every(({ error }) => /lost/.test(error)), cases.at(-1).error);
  await page.close();
});
