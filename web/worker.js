// Runs the suite away from the page, which stays alive while results are judged.

/** @typedef {{device: string, filters: string[], system: string, timeLimit: number}} Request */

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|software|basic render|\bwarp\b/i;

/** @type {(value: "stop") => void} */
let stop = () => {};
/** @type {Promise<"stop">} */
const stopped = new Promise((resolve) => (stop = resolve));

async function loadSuite() {
  const path = "./sigmapack_web.js";
  const suite = await import(path);
  await suite.default();
  return suite;
}

/** Most browsers give an adapter no name, but do tell its maker and its design.
 * @returns {Promise<[name: string, isSoftware: boolean]>} */
async function describeAdapter() {
  const info = (await navigator.gpu?.requestAdapter())?.info;
  if (!info) throw new Error("this browser gives no WebGPU adapter. Turn on its hardware acceleration, or choose the CPU");
  const name = [info.vendor, info.architecture, info.device, info.description].filter(Boolean).join(" ");
  return [name || "An adapter that the browser does not name", info.isFallbackAdapter || SOFTWARE.test(name)];
}

/** What `work` gives, or else "stop" or "late". Messages are heard first, since the CPU never yields.
 * @type {(work: () => Promise<string>, timeLimit: number) => Promise<string>} */
async function supervise(work, timeLimit) {
  const [idle, later] = [new Promise((resolve) => setTimeout(resolve)), Promise.withResolvers()];
  if ((await Promise.race([stopped, idle])) === "stop") return "stop";
  const timer = setTimeout(later.resolve, timeLimit, "late");
  return Promise.race([stopped, later.promise, work()]).finally(() => clearTimeout(timer));
}

/** @type {(request: Request) => Promise<void>} */
async function run({ device, filters, system, timeLimit }) {
  const { Session } = await loadSuite();
  const [name, isSoftware] = device === "gpu" ? await describeAdapter() : ["CPU", false];
  const session = await Session.open(device, name, isSoftware, filters, new Date().toISOString(), system);
  postMessage({ begun: { report: JSON.parse(session.json()), total: session.total() }, next: session.next() });
  let answer = "";
  while (session.next() && answer !== "stop" && answer !== "late") {
    answer = await supervise(() => session.run_next(), timeLimit);
    if (answer !== "stop") postMessage({ outcome: JSON.parse(answer === "late" ? session.give_up(timeLimit / 1000) : answer), next: session.next() });
  }
  if (!session.next() && answer !== "late") await supervise(() => session.probe(), timeLimit);
  postMessage({ finished: { json: session.json(), html: session.html(), profile: session.profile() } });
}

addEventListener("message", async (/** @type {MessageEvent<Request | "stop" | "families">} */ { data }) => {
  try {
    if (data === "stop") stop(data);
    else if (data === "families") postMessage({ families: (await loadSuite()).families() });
    else await run(data);
  } catch (error) {
    postMessage({ problem: error instanceof Error ? error.message : String(error) });
  }
});
