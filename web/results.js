// What a run has found, shown as it arrives. Whatever a driver says is shown as text.

/**
 * @typedef {object} Case
 * @property {string} id
 * @property {boolean} passed
 * @property {string | null} error
 * @property {{input: string, output: string, allowed: string} | null} failure
 */

/**
 * The part of a JSON report that the page reads.
 * @typedef {object} Report
 * @property {boolean} stopped
 * @property {boolean} partial
 * @property {{name: string, kind: string, cases_in_suite: number, cases: Case[]}[]} devices
 */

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

export function clear() {
  ["failures", "profile"].forEach((id) => find(id).replaceChildren());
  find("saves").hidden = true;
}

/** @type {(failed: Case) => void} */
export function showFailure({ id, error, failure }) {
  const lines = failure ? `input: ${failure.input}\nreturned: ${failure.output}\nallowed: ${failure.allowed}` : String(error);
  find("failures").append(element("pre", element("b", id), `\n${lines}`));
}

/** Green is for a whole run on a real GPU, which is what the page's heading asks about.
 * @type {(report: Report) => void} */
function showVerdict({ stopped, partial, devices: [{ name, kind, cases, cases_in_suite }] }) {
  const failed = cases.filter((outcome) => !outcome.passed).length;
  const device = { cpu: "The CPU was checked, and no GPU", software: `${name} was checked. It is a software adapter, and no GPU` }[kind] ?? `${name} was checked. It is a GPU`;
  const extent = partial ? `This is a partial result, of ${cases.length} of its ${cases_in_suite} cases` : `All of its ${cases_in_suite} cases ran`;
  const result = failed ? `${failed} of ${cases.length} cases fail` : cases.length ? `all ${cases.length} pass` : "none finished";
  say(`${stopped ? "Stopped early" : "Done"}. ${device}. ${extent}: ${result}.`, failed ? "fail" : partial || !kind.endsWith("gpu") ? "" : "pass");
}

/** @type {(files: {json: string, html?: string}, profile: string[][]) => void} */
export function showReport(files, profile) {
  showVerdict(JSON.parse(files.json));
  const rows = profile.map((cells) => element("tr", ...cells.map((cell) => element("td", cell))));
  if (rows.length) find("profile").replaceChildren(element("h2", "Device profile"), element("p", "WGSL leaves these to the driver, so no answer is a failure."), element("table", ...rows));
  for (const [id, type] of /** @type {const} */ ([["json", "application/json"], ["html", "text/html"]])) {
    const link = /** @type {HTMLAnchorElement} */ (find(id));
    URL.revokeObjectURL(link.href);
    [link.href, link.hidden] = [URL.createObjectURL(new Blob([files[id] ?? ""], { type })), !files[id]];
  }
  find("saves").hidden = false;
}
