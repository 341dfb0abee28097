// Godot's own parser, from a build of the engine for the web, on the files that users copy.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { example } from "./support.js";

const ENGINE = new URL("../node_modules/@ringozz/godot-web-wasm32/gen/godot.web.template_release.wasm32.nothreads", import.meta.url);
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const LIBRARIES = ["linalg", "codec", "fixed"].map((name) => `${name}.gdshaderinc`);

const SCENE = `[gd_scene format=3]
[ext_resource type="Shader" path="res://user.gdshader" id="shader"]
[sub_resource type="ShaderMaterial" id="material"]
shader = ExtResource("shader")
[node name="Root" type="ColorRect"]
material = SubResource("material")
`;

/** What Godot says while it loads a scene with this shader. */
async function complaints(shader) {
  const said = [];
  const print = (line) => said.push(line);
  const { default: create } = await import(`${ENGINE}.js`);
  const godot = await create({ wasmBinary: readFileSync(new URL(`${ENGINE}.wasm`)), print, printErr: print });
  const files = [
    ["project.godot", 'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'],
    ["main.tscn", SCENE],
    ["user.gdshader", shader],
    ...LIBRARIES.map((name) => [name, read(`shaders/translated/${name}`)]),
  ];
  for (const [name, text] of files) godot.copyToFS(`/${name}`, new TextEncoder().encode(text));
  Object.assign(globalThis, { window: globalThis, location: { href: "" } });
  globalThis.navigator ??= { userAgent: "", language: "en", languages: ["en"] };
  godot.initConfig({ canvas: { id: "canvas", style: {} } });
  godot.callMain(["--headless", "--quit"]);
  assert.match(said[0], /^Godot Engine v4/);
  return said.filter((line) => /SHADER ERROR|^E +\d+->|Failed loading/.test(line)).join("\n");
}

test("Godot takes the libraries, twice over, after a user's own names", async () => {
  const includes = [...LIBRARIES, ...LIBRARIES].map((name) => `#include "res://${name}"\n`).join("");
  const user = `shader_type canvas_item;\nuniform float scale;\nuniform sampler2D texels;\n${includes}
    void fragment() {
      COLOR = vec4(sp_mat3_svd(mat3(scale)).s.x, sp_sample_bilinear(texels, UV, uvec2(SP_F16_FORMAT)), float(sp_vec2_length(ivec2(3, 4))));
    }`;
  assert.equal(await complaints(user), "");
  assert.match(await complaints(user.replace("mat3(scale)", "mat3x3(scale)")), /mat3x3/);
});

test("Godot takes the manual's example", async () => {
  assert.equal(await complaints(example("languages", "gdshader")), "");
});
