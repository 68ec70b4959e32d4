// Bundles the command, the library and the worker into dist/. With --no-types it leaves out the declarations.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { pageAssets } from "./page-assets.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));

await build({
  cwd: root,
  // Shared code lies two folders below the package's root, as its sources do, so that it finds files the same way.
  input: { cli: "src/cli/main.ts", index: "src/index.ts", "chunks/worker": "src/run/worker.ts" },
  platform: "node",
  // It starts its workers from files of its own, which a bundle would lose.
  external: ["tinypool"],
  // write-file-atomic hashes __filename into the names of its temporary files.
  transform: { target: "node20", define: { ...pageAssets(), __filename: "import.meta.url" } },
  // The engine's inner loops are full of named constants, which V8 would load and check at every use.
  optimization: { inlineConst: { mode: "all", pass: 3 } },
  output: { dir: `${root}dist`, cleanDir: true, chunkFileNames: "chunks/[name]-[hash].js" },
});

if (!process.argv.includes("--no-types")) {
  const tsc = `${root}node_modules/typescript/bin/tsc`;
  execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { cwd: root, stdio: "inherit" });
}
