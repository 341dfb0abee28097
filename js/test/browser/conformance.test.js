// The conformance page as a visitor meets it, and dumps as a driver's author does.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";

import { COMMAND } from "../../tools/command.js";
import { folder, sigmapack } from "../support.js";
import { browse, text } from "./browsers.js";

const [open, openPackage] = [await browse(`${dirname(COMMAND)}/../conformance-page`), await browse(".")];

const PATIENT = { timeout: process.env.SIGMAPACK_FILTER ? 60_000 : 25 * 60_000, polling: 100 };
const finished = (page) => page.waitForSelector("#run:enabled", PATIENT);
const saved = (page, kind) => page.$eval(`#${kind}`, async (link) => (await fetch(link.href)).text());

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
    await page.waitForFunction(() => document.querySelector("progress").value > 2, PATIENT);
    await page.select("#device", device === "gpu" ? "cpu" : "gpu");
    await page.click("#stop");
    await finished(page);
    await page.type("#filter", "<b>abacus</b>");
    await page.click("#run");
    await finished(page);
    assert.match(await text(page, "#problem"), /no case matches `<b>abacus/);
    const { passed, stopped, partial, devices } = JSON.parse(await saved(page, "json"));
    assert.ok(stopped && partial && !passed && devices[0].cases.length > 2);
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
    const [first, second, ...rest] = JSON.parse(await saved(page, "json")).devices[0].cases;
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

test("each kind of dump runs alone, and gives its outputs", async () => {
  const cases = ["polar/mat3/reproducible/coalesced", "pinv/mat2/reproducible/in-place", "eigh/mat3/reproducible/planar", "length/vec3/random", "pack/u16,e4m11/nearest/region", "unpack/f16/uint-texture", "fragment/u16/nearest/decode/all-codes"];
  sigmapack(`conform --device gpu --dump dump --filter ${cases.join(" --filter ")}`);
  assert.throws(() => sigmapack("conform --device gpu --dump dump"), /not empty/);
  const page = await openPackage("test/browser/blank.html");
  for (const id of cases) {
    const own = `${folder}/dump/device1/${id.replaceAll("/", "_")}`;
    const files = Object.fromEntries(readdirSync(own).map((name) => [name, readFileSync(`${own}/${name}`, "base64")]));
    const results = Object.entries(await page.evaluate(async (files) => (await import("/test/browser/replay.js")).replay(files), files));
    assert.ok(results.length > 0);
    for (const [name, bytes] of results) {
      assert.ok(bytes === readFileSync(`${own}/${name}`).join() && files[name] === files[name.replace("output", "expected")], `${id}: ${name}`);
    }
  }
});
