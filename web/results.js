// What a run has found, shown as it arrives. Whatever a driver says is shown as text.

/** How a case ended. A failure is an index, an input, an output, and what was allowed.
 * @typedef {{error: string | null, failure?: [number, string, string, string] | null}} Entry */

/** The part of a run's record that the page reads. The plan has each case's id and seed.
 * @typedef {{plan: [string, number][], outcomes: Entry[], profile: string[][]}} RunRecord */

/**
 * The part of a JSON report that the page reads.
 * @typedef {object} Report
 * @property {boolean} stopped
 * @property {boolean} partial
 * @property {{name: string, kind: string, cases_in_suite: number, cases: {passed: boolean}[]}[]} devices
 */

/** A lost device fails thousands of cases alike. The reports have them all. */
const MOST_SHOWN = 100;

/** @type {(id: string) => HTMLElement} */
export const find = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, ...content: (string | Node)[]) => HTMLElement} */
export function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/** @type {(text: string, kind?: "" | "pass" | "fail") => void} */
export function say(text, kind = "") {
  [find("status").textContent, find("status").className] = [text, kind];
}

export function hideReport() {
  ["failures", "profile"].forEach((id) => find(id).replaceChildren());
  find("saves").hidden = true;
}

/** If it is one. @type {(id: string, outcome: Entry) => void} */
export function showFailure(id, { error, failure }) {
  const lines = failure ? `input: ${failure[1]}\nreturned: ${failure[2]}\nallowed: ${failure[3]}` : error;
  if (lines && find("failures").childElementCount < MOST_SHOWN) find("failures").append(element("pre", element("b", id), `\n${lines}`));
}

/** Green is for a whole run on a real GPU, which is what the page's heading asks about.
 * @type {(report: Report) => void} */
function showVerdict({ stopped, partial, devices: [{ name, kind, cases, cases_in_suite }] }) {
  const failed = cases.filter((outcome) => !outcome.passed).length;
  const isKnown = !name.startsWith("An unnamed");
  const device = { cpu: "The CPU was checked, and no GPU", software: `${name} was checked. It is a software adapter, and no GPU` }[kind] ?? `${name} was checked. ${isKnown ? "It is a GPU" : "The browser does not say whether it is a GPU"}`;
  const extent = partial ? `This is a partial result, of ${cases.length} of its ${cases_in_suite} cases` : `All of its ${cases_in_suite} cases ran`;
  const result = failed ? `${failed} of ${cases.length} cases fail` : cases.length ? `all ${cases.length} pass` : "none finished";
  say(`${stopped ? "Stopped early" : "Done"}. ${device}. ${extent}: ${result}.`, failed ? "fail" : partial || !isKnown || !kind.endsWith("gpu") ? "" : "pass");
}

/** @type {(record: RunRecord, reports: [json: string, html: string]) => void} */
export function showReport({ plan, outcomes, profile }, [json, html]) {
  hideReport();
  showVerdict(JSON.parse(json));
  outcomes.forEach((outcome, at) => showFailure(plan[at][0], outcome));
  const rows = profile.map(([, ...cells]) => element("tr", ...cells.map((cell) => element("td", cell))));
  if (rows.length) find("profile").replaceChildren(element("h2", "Device profile"), element("p", "WGSL leaves these to the driver, so no answer is a failure."), element("table", ...rows));
  for (const [id, type, text] of [["json", "application/json", json], ["html", "text/html", html]]) {
    const link = /** @type {HTMLAnchorElement} */ (find(id));
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([text], { type }));
  }
  find("saves").hidden = false;
}
