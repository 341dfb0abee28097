import assert from "node:assert/strict";
import test from "node:test";

import { link } from "wesl";

import * as codec from "../src/shaders/codec.js";
import * as fixed from "../src/shaders/fixed.js";
import * as linalg from "../src/shaders/linalg.js";

test("WESL links every public function of each library", async () => {
  for (const { wgsl } of [codec, fixed, linalg]) {
    const names = [...wgsl.matchAll(/^fn (sp_(?!impl)\w+)/gm)].map(([, name]) => name);
    const main = `${names.map((name) => `import package::library::${name};`).join("\n")}\nfn user() { ${names.map((name) => `${name}();`).join(" ")} }`;
    const { dest } = await link({ weslSrc: { "main.wesl": main, "library.wgsl": wgsl } });
    for (const name of names) assert.ok(dest.includes(`fn ${name}(`), name);
  }
});
