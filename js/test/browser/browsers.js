// Real browsers, on pages that are served from this machine.

import { execSync, spawn } from "node:child_process";
import { createServer } from "node:net";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";

import { launch } from "puppeteer-core";

import { serve } from "../../tools/serve.js";

const PATIENCE = 30 * 60_000;
const where = (command) => execSync(`command -v ${command}`, { encoding: "utf8" }).trim();

function chromium() {
  const args = ["--enable-unsafe-webgpu", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-component-update"];
  // Chromium refuses to run as root with its sandbox on.
  return launch({ executablePath: where("chromium"), args: process.getuid() === 0 ? [...args, "--no-sandbox"] : args, protocolTimeout: PATIENCE });
}

function firefox() {
  const extraPrefsFirefox = { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true, "webgl.force-enabled": true };
  return launch({ browser: "firefox", executablePath: where("firefox-esr"), headless: false, extraPrefsFirefox, protocolTimeout: PATIENCE });
}

/** Puppeteer does not know WebKit, so this gives the little of its interface that is needed, over WebDriver. */
async function webkit() {
  const probe = createServer();
  await new Promise((resolve) => probe.listen(0, "127.0.0.1", resolve));
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  const send = async (path, body) => {
    const request = body ? { method: "POST", body: JSON.stringify(body) } : { method: "DELETE" };
    const { value } = await (await fetch(`http://127.0.0.1:${port}/session${path}`, request)).json();
    if (value?.error) throw new Error(value.message || value.error);
    return value;
  };
  const connect = (tries) => send("", { capabilities: { alwaysMatch: { timeouts: { script: PATIENCE } } } }).catch((error) => (tries ? setTimeout(200).then(() => connect(tries - 1)) : Promise.reject(error)));
  const { sessionId } = await connect(50);
  const page = {
    goto: (url) => send(`/${sessionId}/url`, { url }),
    evaluate: (work, ...args) => send(`/${sessionId}/execute/sync`, { script: `return (${work})(...arguments)`, args }),
  };
  return { newPage: () => page, close: () => send(`/${sessionId}`).finally(() => driver.kill()) };
}

export const BROWSERS = { chromium, firefox, webkit };

/** Gives a function that opens a page of `folder`, after `prepare` has seen it. */
export async function browse(folder, { name = "chromium", home } = {}) {
  const [server, browser] = [await serve(folder, 0, home), await BROWSERS[name]()];
  after(() => browser.close().finally(server.close));
  return async (path, prepare = () => {}) => {
    const page = await browser.newPage();
    await prepare(page);
    await page.goto(server.address + path);
    return page;
  };
}

export const text = (page, selector) => page.$eval(selector, (element) => element.textContent);
