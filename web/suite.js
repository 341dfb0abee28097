// The suite as WebAssembly, for the page and for its worker.

/** @returns {Promise<any>} */
export async function loadSuite() {
  try {
    const path = "./sigmapack_web.js";
    const suite = await import(path);
    await suite.default();
    return suite;
  } catch (cause) {
    throw new Error(`the suite's WebAssembly did not load (${messageOf(cause)}). Check the connection and reload the page, or update the browser`, { cause });
  }
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
