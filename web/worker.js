// Runs the suite away from the page, and tells it of each case. The page keeps the time, and may end this at any point.

import { loadSuite, messageOf } from "./suite.js";

/** @typedef {{device: string, isQuick: boolean, filters: string[], system: string}} Request */

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|software|basic render|\bwarp\b/i;
/** How long after a failure the browser may take to say that the device is lost. */
const LOSS_DELAY_MS = 2000;

/** Why the run cannot go on, if the browser has told. */
let cause = "";

/** wgpu panics at a lost device, and hides why one was refused. So this sees each request first. */
function watchDevices() {
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (/** @type {GPUDeviceDescriptor | undefined} */ descriptor) {
    const device = await request.call(this, descriptor).catch((error) => {
      cause = `the browser refused to open the GPU (${messageOf(error)}). Restart the browser, or choose the CPU`;
      throw error;
    });
    device.lost.then(({ message }) => postMessage({ problem: (cause = `the device was lost (${message || "no reason was given"})`) }));
    return device;
  };
}

/** Most browsers give an adapter no name, but do tell its maker and its design. Older ones tell nothing.
 * @returns {Promise<[name: string, isSoftware: boolean]>} */
async function describeAdapter() {
  const adapter = /** @type {(GPUAdapter & {isFallbackAdapter?: boolean}) | null | undefined} */ (await navigator.gpu?.requestAdapter());
  if (!adapter) throw new Error("this browser gives no WebGPU adapter. Turn on its hardware acceleration, or choose the CPU");
  const info = adapter.info ?? { vendor: "", architecture: "", device: "", description: "" };
  if (!adapter.info) Object.defineProperty(GPUAdapter.prototype, "info", { value: info });
  if (!("adapterInfo" in GPUDevice.prototype)) Object.defineProperty(GPUDevice.prototype, "adapterInfo", { value: info });
  const name = [info.vendor, info.architecture, info.device, info.description].filter(Boolean).join(" ");
  return [name || "An unnamed adapter", Boolean(info.isFallbackAdapter ?? adapter.isFallbackAdapter) || SOFTWARE.test(name)];
}

/** @type {(request: Request) => Promise<void>} */
async function run({ device, isQuick, filters, system }) {
  const { Session } = await loadSuite();
  postMessage({ isOpening: true });
  const [name, isSoftware] = device === "gpu" ? await describeAdapter() : ["CPU", false];
  if (device === "gpu") watchDevices();
  const session = await Session.open(device, isQuick, filters);
  const record = JSON.parse(session.record(name, isSoftware, new Date().toISOString(), system));
  postMessage({ record });
  for (let index = 0; index < record.plan.length; index++) {
    const start = performance.now();
    const outcome = JSON.parse(await session.run(index));
    postMessage({ outcome: { ...outcome, seconds: (performance.now() - start) / 1000 } });
  }
  postMessage({ profile: JSON.parse(await session.probe()) });
}

/** @type {(event: Event, error: unknown) => void} */
function crash(event, error) {
  event.preventDefault();
  setTimeout(() => postMessage({ problem: cause || `the suite crashed (${messageOf(error)})` }), LOSS_DELAY_MS);
}

addEventListener("error", (event) => crash(event, event.message));
addEventListener("unhandledrejection", (event) => crash(event, event.reason));
addEventListener("message", ({ data }) => run(data).catch((error) => postMessage({ problem: cause || messageOf(error) })));
