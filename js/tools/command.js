import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const target = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));

/** The `sigmapack` command, as `scripts/test` builds it. */
export const COMMAND = resolve(target, "debug/sigmapack");
