// Bundles the library, the worker and the command into dist/. With --no-types it leaves out the declarations.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "rolldown";
import { pageAssets } from "./page-assets.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = `${root}dist`;
rmSync(dist, { recursive: true, force: true });

const shared = {
  cwd: root,
  platform: "node",
  // It starts its workers from files of its own, which a bundle would lose.
  external: ["tinypool"],
  transform: { target: "node20", define: pageAssets() },
  // The engine's inner loops are full of named constants, which V8 would otherwise load and check at every use.
  optimization: { inlineConst: { mode: "all", pass: 3 } },
};
// In one chunk, the engine's functions reach each other with no look-up.
const codeSplitting = { groups: [{ name: "engine", test: /src[\\/](?:kernel|fields|metrics|policy|model)[\\/]/ }] };

// Chunks lie two folders below the package's root, as their sources do, so that they find files the same way.
await build({
  ...shared,
  input: { "chunks/library": "src/index.ts", "chunks/worker": "src/run/worker.ts" },
  output: { dir: dist, chunkFileNames: "chunks/[name]-[hash].js", codeSplitting },
});

writeFileSync(`${dist}/index.js`, 'export * from "./chunks/library.js";\n');

const command = await build({
  ...shared,
  input: { main: "src/cli/main.ts" },
  write: false,
  output: { format: "cjs", strict: true, chunkFileNames: "[name]-[hash].js", codeSplitting, comments: { legal: true } },
});
mkdirSync(`${dist}/cli`);
for (const { fileName, code } of command.output) {
  // src/cli/launch.cts calls this function. Code that comes from bytecode cannot use import() by itself.
  const body = code.replaceAll(/(?<=await )import\(/g, "importModule(");
  const source = `(function (module, exports, require, __filename, importModule) {${body}\n})`;
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename: `retrystorm/dist/cli/${fileName}` });
  setFlagsFromString("--lazy");
  writeFileSync(`${dist}/cli/${fileName}`, source);
  writeFileSync(`${dist}/cli/${fileName}.v8`, script.createCachedData());
}
await build({
  cwd: root,
  input: "src/cli/launch.cts",
  platform: "node",
  output: { file: `${dist}/cli.cjs`, format: "cjs" },
});
chmodSync(`${dist}/cli.cjs`, 0o755);

if (!process.argv.includes("--no-types")) {
  const tsc = `${root}node_modules/typescript/bin/tsc`;
  execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { cwd: root, stdio: "inherit" });
}
