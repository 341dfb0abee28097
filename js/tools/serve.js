// `node tools/serve.js FOLDER [PAGE]` serves static files to this machine alone, on $PORT or 8000,
// and leads from / to the page.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".png": "image/png" };

/** @type {(folder: string, port: number, home?: string) => Promise<{address: string, close: () => void}>} */
export function serve(folder, port, home) {
  const server = createServer(async (request, response) => {
    if (home && request.url === "/") return response.writeHead(302, { location: home }).end();
    try {
      // A URL's path has no `..` left in it.
      const path = new URL(`http://localhost${request.url}`).pathname.replace(/\/$/, "/index.html");
      const content = await readFile(join(folder, path));
      response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(content);
    } catch {
      response.writeHead(404).end("not found");
    }
  });
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      const { port: given } = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ address: `http://127.0.0.1:${given}/`, close: () => server.close().closeAllConnections() });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const port = Number(process.env.PORT ?? 8000);
  try {
    console.log(`Open ${(await serve(process.argv[2], port, process.argv[3])).address}`);
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    console.error(`error: ${code === "EADDRINUSE" ? `port ${port} is in use` : message}. Name another, as in PORT=${port + 1 || 8000}`);
    process.exitCode = 2;
  }
}
