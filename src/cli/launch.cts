#!/usr/bin/env node
// Loads the command's bundle from the bytecode that the build saved beside it, because compiling it would take longer
// than most runs do. V8 itself ignores bytecode from another release of Node, and compiles the source.
const { readFileSync }: typeof import("node:fs") = require("node:fs");
const { join }: typeof import("node:path") = require("node:path");
const { Script }: typeof import("node:vm") = require("node:vm");

const folder = join(__dirname, "cli");
const loaded = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  if (!name.startsWith("./")) return require(name);
  let chunk = loaded.get(name);
  if (!chunk) {
    chunk = { exports: {} };
    loaded.set(name, chunk);
    const filename = join(folder, name);
    const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: readFileSync(`${filename}.v8`) });
    // scripts/build.mjs wraps each chunk in a function of these.
    script.runInThisContext()(chunk, chunk.exports, load, filename, (url: string) => import(url));
  }
  return chunk.exports;
}

load("./main.js");
