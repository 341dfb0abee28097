// Real Chromium, on a page that is served from this machine.

import { execSync } from "node:child_process";
import { after } from "node:test";

import { launch } from "puppeteer-core";

import { serve } from "../../tools/serve.js";

const FLAGS = ["--enable-unsafe-webgpu", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-component-update"];

/** Gives a function that opens a page of `folder`, after `prepare` has seen it. */
export async function browse(folder) {
  // Chromium refuses to run as root with its sandbox on.
  const args = process.getuid() === 0 ? [...FLAGS, "--no-sandbox"] : FLAGS;
  const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
  const [server, browser] = [await serve(folder, 0), await launch({ executablePath, args, protocolTimeout: 30 * 60_000 })];
  after(() => browser.close().then(server.close));
  return async (path, prepare = () => {}) => {
    const page = await browser.newPage();
    await prepare(page);
    await page.goto(server.address + path);
    return page;
  };
}

export const text = (page, selector) => page.$eval(selector, (element) => element.textContent);
