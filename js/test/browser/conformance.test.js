// The conformance page as a visitor meets it, and dumps as a driver's author does.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";

import { COMMAND } from "../../tools/command.js";
import { folder, sigmapack } from "../support.js";
import { browse, text } from "./chromium.js";

const [open, openPackage] = [await browse(`${dirname(COMMAND)}/../conformance-page`), await browse(".")];

const finished = (page) => page.waitForSelector("#saves:not([hidden]), #status.problem", { timeout: 25 * 60_000, polling: 500 });
const saved = (page, kind) => page.$eval(`#${kind}`, async (link) => (await fetch(link.href)).text());

async function start(filter, device = "gpu", prepare = undefined) {
  const page = await open("", prepare);
  await page.setViewport({ width: 360, height: 740 });
  await page.type("#filter", filter);
  await page.select("#device", device);
  await page.click("#run");
  return page;
}

for (const device of ["gpu", "cpu"]) {
  test(`every case passes on the ${device}, at a phone's width`, async () => {
    const page = await start(process.env.SIGMAPACK_FILTER ?? "", device);
    await finished(page);
    console.log(await text(page, "#status"));
    assert.equal(await text(page, "#failures"), "");
    const report = JSON.parse(await saved(page, "json"));
    assert.ok(report.passed && report.system.includes("Chrome") && report.devices[0].cases.length > (process.env.SIGMAPACK_FILTER ? 0 : 1000));
    assert.match(await saved(page, "html"), /all pass/);
    assert.equal((await text(page, "#profile")).includes("fma-fused"), device === "gpu");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.close();
  });
}

test("a run can be stopped, and is then no pass", async () => {
  const page = await start("");
  await page.waitForFunction(() => document.querySelector("progress").value > 2, { timeout: 120_000 });
  await page.click("#stop");
  await finished(page);
  const { passed, stopped, devices } = JSON.parse(await saved(page, "json"));
  assert.ok(stopped && !passed && devices[0].cases.length < 500);
  assert.match(await text(page, "#status"), /^Stopped/);
  await page.close();
});

test("a faulty driver's failures are shown as text", async () => {
  const fault = `const make = GPUDevice.prototype.createShaderModule;
    GPUDevice.prototype.createShaderModule = function (module) {
      return make.call(this, { ...module, code: module.code.replace("0.3333304", "0.3") });
    };`;
  const source = readFileSync("../web/worker.js", "utf8");
  const page = await start("svd/mat3/direct/rank* pinv/mat2/hard", "gpu", async (page) => {
    await page.setRequestInterception(true);
    page.on("request", (request) => (request.url().endsWith("worker.js") ? request.respond({ contentType: "text/javascript", body: fault + source }) : request.continue()));
  });
  await finished(page);
  await page.screenshot({ path: process.env.SIGMAPACK_PAGE_PICTURE, fullPage: true });
  assert.match(await text(page, "#status"), /3 of 4 cases fail/);
  assert.match(await text(page, "#failures"), /rank2[^]*input[^]*residual/);
  await page.close();
});

test("it says when there is no WebGPU, or no such case", async () => {
  const bare = await open("", (page) => page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu));
  assert.match(await text(bare, "#status"), /no WebGPU/);
  const page = await start("<b>abacus</b>");
  await finished(page);
  assert.match(await text(page, "#status"), /no case matches `<b>abacus/);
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
