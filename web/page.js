// The form, and the worker that it drives. Each case is kept here as it ends, so a worker that dies loses none.

import { clear, element, find, say, showFailure, showReport } from "./results.js";

/** The command's limit for one case. The address may name another, as `?seconds=120`. */
const TIME_LIMIT_MS = 1000 * (Number(new URLSearchParams(location.search).get("seconds")) || 60);
/** How long a worker may take to answer Stop, or its own time limit. */
const PATIENCE_MS = 10_000;

const [filter, device, runButton, stopButton, bar] = /** @type {[HTMLInputElement, HTMLSelectElement, HTMLButtonElement, HTMLButtonElement, HTMLProgressElement]} */ (
  ["#filter", "#device", "#run", "#stop", "progress"].map((selector) => document.querySelector(selector))
);

const newWorker = () => new Worker("worker.js", { type: "module" });

function start() {
  const worker = newWorker();
  /** @type {import("./results.js").Report | undefined} */
  let soFar;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let running = "";
  const end = () => {
    worker.terminate();
    clearTimeout(timer);
    [runButton.disabled, stopButton.disabled, bar.hidden] = [false, true, true];
  };
  /** @type {(problem: string) => void} */
  const abandon = (problem) => {
    end();
    if (soFar && running && problem) keep({ id: running, passed: false, error: problem, failure: null });
    if (soFar) showReport({ json: JSON.stringify(soFar, null, 2) }, []);
    else if (problem) find("problem").textContent = `Nothing was run: ${problem}.`;
  };
  /** @type {(outcome: import("./results.js").Case) => void} */
  const keep = (outcome) => {
    soFar?.devices[0].cases.push(outcome);
    if (!outcome.passed) showFailure(outcome);
  };
  /** @type {(milliseconds: number, problem: string) => void} */
  const waitFor = (milliseconds, problem) => {
    clearTimeout(timer);
    timer = setTimeout(() => abandon(problem), milliseconds);
  };

  worker.onerror = (event) => abandon(event.message ?? "the suite could not be loaded. Reload the page");
  worker.onmessage = ({ data: { begun, next, outcome, finished, problem } }) => {
    if (problem) return abandon(problem);
    if (finished) {
      end();
      return showReport(finished, finished.profile);
    }
    if (begun) {
      [soFar, bar.max] = [begun.report, begun.total];
      clear();
    }
    if (outcome) keep(outcome);
    [running, bar.value] = [next ?? "", soFar?.devices[0].cases.length ?? 0];
    if (stopButton.disabled) return;
    if (next) say(`${bar.value + 1} of ${bar.max}: ${next}`);
    waitFor(TIME_LIMIT_MS + PATIENCE_MS, `the device hung: no answer in ${TIME_LIMIT_MS / 1000}s`);
  };
  stopButton.onclick = () => {
    stopButton.disabled = true;
    worker.postMessage("stop");
    waitFor(PATIENCE_MS, "");
  };

  [runButton.disabled, stopButton.disabled, bar.hidden, find("problem").textContent] = [true, false, false, ""];
  bar.removeAttribute("value");
  const families = Array.from(document.querySelectorAll("#families :checked"), (box) => `${box.getAttribute("value")}/*`);
  const filters = [...families, ...filter.value.split(/\s+/).filter(Boolean)];
  worker.postMessage({ device: device.value, filters, system: navigator.userAgent, timeLimit: TIME_LIMIT_MS });
}

function listFamilies() {
  const worker = newWorker();
  worker.onmessage = ({ data: { families, problem } }) => {
    worker.terminate();
    const box = (/** @type {string} */ value) => element("label", Object.assign(element("input"), { type: "checkbox", value }), ` ${value}`);
    find("families").replaceChildren(...(families?.map(box) ?? [`They could not be loaded: ${problem}.`]));
  };
  worker.postMessage("families");
}

/** @returns {Promise<string | undefined>} */
async function whyThereIsNoGpu() {
  if (!isSecureContext) return "WebGPU needs HTTPS. Open this page at an https:// address, or on localhost.";
  if (!navigator.gpu) return "This browser has no WebGPU. Update it, or try a current Chrome, Edge, Firefox or Safari.";
  if (await navigator.gpu.requestAdapter().catch(() => null)) return undefined;
  return "This browser has WebGPU, but no adapter. Turn on hardware acceleration in its settings, update it and the system, or try another browser.";
}

document.forms[0].addEventListener("submit", (event) => {
  event.preventDefault();
  start();
});
listFamilies();
whyThereIsNoGpu().then((reason) => {
  if (!reason) return;
  find("problem").textContent = `${reason} Until then, only the CPU can be checked.`;
  [device.options[0].disabled, device.value] = [true, "cpu"];
});
