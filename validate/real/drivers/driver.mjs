import { readFileSync } from "node:fs";

/**
 * A driver is a real library. `connect(port, options)` makes one client, with the library's defaults apart from
 * `options`, which are in the library's own terms. It gives `call()`, which rejects if the call fails, and `close()`
 * where the client holds connections.
 */
export function defineDriver({ name, protocol = "http", connect }) {
  const manifest = new URL(`../../../node_modules/${name}/package.json`, import.meta.url);
  return { name, protocol, connect, version: () => JSON.parse(readFileSync(manifest, "utf8")).version };
}

export function urlOf(port) {
  return `http://127.0.0.1:${port}/`;
}
