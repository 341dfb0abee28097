// Runs the suite away from the page, which stays alive while results are judged.

/** @typedef {{device: string, filters: string[], system: string}} Request */

let isStopped = false;

/** @type {(request: Request) => Promise<string[]>} */
async function run({ device, filters, system }) {
  const path = "./sigmapack_web.js";
  const suite = await import(path);
  await suite.default();
  /** @type {(id: string, done: number, total: number) => boolean} */
  const progress = (id, done, total) => {
    postMessage({ progress: { id, done, total } });
    return isStopped;
  };
  // Most browsers give an adapter no name, but do tell its maker and its kind.
  const info = device === "gpu" ? (await navigator.gpu?.requestAdapter())?.info : undefined;
  const adapter = info ? `, with ${info.vendor} ${info.architecture}` : "";
  return suite.conform(device, filters, new Date().toISOString(), system + adapter, progress);
}

addEventListener("message", async (/** @type {MessageEvent<Request | "stop">} */ { data }) => {
  isStopped = data === "stop";
  if (data === "stop") return;
  try {
    postMessage({ reports: await run(data) });
  } catch (error) {
    postMessage({ problem: error instanceof Error ? error.message : String(error) });
  }
});
