// Bundles the command, the library and the worker into dist/. With --no-types it leaves out the declarations.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { pageAssets } from "./page-assets.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
rmSync(`${root}dist`, { recursive: true, force: true });

await build({
  absWorkingDir: root,
  // Shared code lies two folders below the package's root, as its sources do, so that it finds files the same way.
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", "chunks/worker": "src/run/worker.ts" },
  chunkNames: "chunks/[name]-[hash]",
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // It starts its workers from files of its own, which a bundle would lose.
  external: ["tinypool"],
  // write-file-atomic hashes __filename into the names of its temporary files.
  define: { ...pageAssets(), __filename: "import.meta.url" },
  // CommonJS dependencies require Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
});

if (!process.argv.includes("--no-types")) {
  const tsc = `${root}node_modules/typescript/bin/tsc`;
  execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { cwd: root, stdio: "inherit" });
}
