import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { formatProblem, InputError } from "../../src/input/error.js";

export const BASE = `version: 1
duration: 10s
clients:
  app:
    traffic: [{ kind: even, rate: 10/s }]
    calls:
      api: { timeout: 1s }
services:
  api: { workers: 8, latency: 1ms, calls: { db: {} } }
  db:
    instances: 1
    workers: 8
    errorRate: 0%
    latency: 2ms
`;

/** The problems that `read` is refused with, one to a line. */
export function refusals(read) {
  try {
    read();
  } catch (error) {
    if (error instanceof InputError) return error.problems.map(formatProblem);
    throw error;
  }
  throw new Error("it was accepted");
}

/** The result, or undefined if the input was refused as bad. Any other error is a fault. */
export function unlessRefused(read, Refusal = InputError) {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "retrystorm-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}
