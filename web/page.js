// The form, the progress and the results. Whatever a driver says is shown as text.

/**
 * @typedef {object} Case
 * @property {string} id
 * @property {boolean} passed
 * @property {string | null} error
 * @property {{input: string, output: string, allowed: string} | null} failure
 */

/** A run on the CPU, or a hung GPU, cannot hear that it should stop. */
const PATIENCE_MS = 20_000;

const [form, filter, device, runButton, stopButton, status, bar] = /** @type {[HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLButtonElement, HTMLButtonElement, HTMLElement, HTMLProgressElement]} */ (
  ["form", "#filter", "#device", "#run", "#stop", "#status", "progress"].map((selector) => document.querySelector(selector))
);

/** @type {(id: string) => HTMLElement} */
const find = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, ...content: (string | Node)[]) => HTMLElement} */
function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/** @type {(text: string, kind?: "" | "pass" | "fail" | "problem") => void} */
function say(text, kind = "") {
  [status.textContent, status.className] = [text, kind];
}

/** @type {(failed: Case) => HTMLElement} */
function explain({ id, error, failure }) {
  const lines = failure ? `input: ${failure.input}\nreturned: ${failure.output}\nallowed: ${failure.allowed}` : String(error);
  return element("pre", element("b", id), `\n${lines}`);
}

/** @type {(reports: string[]) => void} */
function show([json, html]) {
  const { stopped, system, devices } = JSON.parse(json);
  /** @type {{profile: Record<string, string>, cases: Case[]}} */
  const { profile, cases } = devices[0];
  const failed = cases.filter((outcome) => !outcome.passed);
  const result = failed.length ? `${failed.length} of ${cases.length} cases fail` : `all ${cases.length} cases pass`;
  say(`${stopped ? "Stopped early. So far" : "Done"}: ${result}.`, failed.length ? "fail" : stopped ? "" : "pass");
  find("failures").replaceChildren(...failed.map(explain));
  const rows = Object.entries(profile).map((cells) => element("tr", ...cells.map((cell) => element("td", cell))));
  if (rows.length) find("profile").replaceChildren(element("h2", "Device profile"), element("p", system), element("p", "What WGSL leaves to the driver. No answer is a failure."), element("table", ...rows));
  for (const [id, text, type] of [["json", json, "application/json"], ["html", html, "text/html"]]) {
    const link = /** @type {HTMLAnchorElement} */ (find(id));
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([text], { type }));
  }
  find("saves").hidden = false;
}

function start() {
  const worker = new Worker("worker.js", { type: "module" });
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @type {(problem?: string) => void} */
  const end = (problem) => {
    worker.terminate();
    clearTimeout(timer);
    [runButton.disabled, stopButton.disabled, bar.hidden] = [false, true, true];
    if (problem) say(`No report: ${problem}.`, "problem");
  };
  worker.onerror = (event) => end(event.message ?? "the suite could not be loaded");
  worker.onmessage = ({ data: { progress, reports, problem } }) => {
    if (progress) {
      [bar.max, bar.value] = [progress.total, progress.done];
      if (!stopButton.disabled) say(`${progress.done} of ${progress.total}: ${progress.id}`);
      return;
    }
    end(problem);
    if (reports) show(reports);
  };
  stopButton.onclick = () => {
    stopButton.disabled = true;
    say("Stopping after this case.");
    worker.postMessage("stop");
    timer = setTimeout(() => end("it was stopped, and did not answer in time"), device.value === "cpu" ? 0 : PATIENCE_MS);
  };

  [runButton.disabled, stopButton.disabled, bar.hidden, bar.value, find("saves").hidden] = [true, false, false, 0, true];
  ["failures", "profile"].forEach((id) => find(id).replaceChildren());
  say("Starting.");
  worker.postMessage({ device: device.value, filters: filter.value.split(/\s+/).filter(Boolean), system: navigator.userAgent });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  start();
});

if (!navigator.gpu) {
  say(`This browser has no WebGPU${isSecureContext ? "" : " here: it needs HTTPS, or localhost"}. Only its CPU can be checked.`, "problem");
  [device.options[0].disabled, device.value] = [true, "cpu"];
}
