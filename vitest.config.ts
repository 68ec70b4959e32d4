import { defineConfig } from "vitest/config";
import { pageAssets } from "./scripts/page-assets.mjs";

export default defineConfig({
  define: pageAssets(),
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/browser/**"],
    globalSetup: "test/support/build.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
