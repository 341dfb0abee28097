// The form, and the worker that it drives. Each case is kept here as it ends, so a worker that dies loses none.

import { element, find, hideReport, say, showFailure, showReport } from "./results.js";
import { loadSuite, messageOf } from "./suite.js";

/** @import { Entry, RunRecord } from "./results.js" */

/** The command's limit for one case. The address may name another, as `?seconds=120`. */
const LIMIT_SECONDS = Number(new URLSearchParams(location.search).get("seconds")) || 60;
const TICKS_A_SECOND = 4;

const [filter, device, quickButton, runButton, stopButton, bar] = /** @type {[HTMLInputElement, HTMLSelectElement, HTMLButtonElement, HTMLButtonElement, HTMLButtonElement, HTMLProgressElement]} */ (
  ["#filter", "#device", "#quick", "#run", "#stop", "progress"].map((selector) => document.querySelector(selector))
);

/** This copy never touches a GPU, so it is there to write the reports, whatever becomes of the worker. */
const suite = loadSuite();

/** That of the last run which began. @type {RunRecord | undefined} */
let latest;

const ticked = () => Array.from(document.querySelectorAll("#families :checked"), (box) => `${box.getAttribute("value")}/*`);

/** @type {(isQuick: boolean) => void} */
function start(isQuick) {
  const worker = new Worker("worker.js", { type: "module" });
  /** @type {RunRecord | undefined} */
  let record;
  // Ticks are counted, and not the clock's time, which runs on while the tab is suspended.
  let [ticks, isTimed] = [0, false];
  const timer = setInterval(() => {
    if (!isTimed || ++ticks < LIMIT_SECONDS * TICKS_A_SECOND) return;
    if (record) end(`the device hung: no answer in ${LIMIT_SECONDS}s`, 1);
    else end(`the device did not open in ${LIMIT_SECONDS}s. Restart the browser, or choose the CPU`, 0);
  }, 1000 / TICKS_A_SECOND);

  /** The next so many cases fail for the `problem`. @type {(problem: string, cases: number) => Promise<void>} */
  const end = async (problem, cases) => {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
    clearInterval(timer);
    [stopButton.disabled, bar.hidden] = [true, true];
    if (record) record.outcomes.push(...record.plan.slice(record.outcomes.length).slice(0, cases).map(() => ({ error: problem })));
    if (problem) find("problem").textContent = record ? `The run ended, as ${problem}. Save the report, and reload the page.` : `Nothing was run: ${problem}.`;
    say("");
    if (latest) await suite.then(({ reports }) => latest && showReport(latest, reports(JSON.stringify(latest))), complain);
    runButton.disabled = quickButton.disabled = false;
  };

  worker.onerror = () => end("a script of this page did not load. Check the connection, and reload the page", Infinity);
  worker.onmessage = (/** @type {MessageEvent<{record?: RunRecord, outcome?: Entry, profile?: string[][], problem?: string}>} */ { data }) => {
    [ticks, isTimed] = [0, true];
    if (data.problem) return end(data.problem, Infinity);
    record ??= data.record;
    if (!record) return say("Opening the device…");
    latest = record;
    if (data.profile) {
      record.profile = data.profile;
      return end("", 0);
    }
    if (data.outcome) showFailure(record.plan[record.outcomes.push(data.outcome) - 1][0], data.outcome);
    [bar.max, bar.value] = [record.plan.length, record.outcomes.length];
    say(bar.value < bar.max ? `${bar.value + 1} of ${bar.max}: ${record.plan[bar.value][0]}` : "Profiling the device…");
  };
  stopButton.onclick = () => end("", 0);

  [quickButton.disabled, runButton.disabled, stopButton.disabled, bar.hidden, find("problem").textContent] = [true, true, false, false, ""];
  bar.removeAttribute("value");
  hideReport();
  say("Loading the suite…");
  bar.scrollIntoView({ block: "center" });
  const filters = isQuick ? [] : [...ticked(), ...filter.value.split(/\s+/).filter(Boolean)];
  worker.postMessage({ device: device.value, isQuick, filters, system: navigator.userAgent });
}

/** @type {(error: unknown) => void} */
function complain(error) {
  find("problem").textContent = `This page cannot work, as ${messageOf(error)}.`;
}

function listFamilies() {
  const box = (/** @type {string} */ value) => element("label", Object.assign(element("input"), { type: "checkbox", value }), ` ${value}`);
  suite.then(({ families }) => find("families").replaceChildren(...families().map(box))).catch((error) => {
    find("families").textContent = "They could not be loaded.";
    complain(error);
  });
  find("families").onchange = () => (find("picked").textContent = ticked().length ? ` (${ticked().length} picked)` : "");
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
  start(false);
});
quickButton.onclick = () => start(true);
runButton.disabled = quickButton.disabled = false;
listFamilies();
whyThereIsNoGpu().then((reason) => {
  if (!reason) return;
  find("problem").textContent = `${reason} Until then, only the CPU can be checked.`;
  [device.options[0].disabled, device.value] = [true, "cpu"];
});
