import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadScenario } from "../../src/scenario/load.js";
import { cli, tempDir } from "../support/cli.js";

const fixture = (file) => readFileSync(new URL(`fixtures/${file}`, import.meta.url), "utf8");
const virtualService = (retries) => `apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: { name: db }
spec:
  http:
    - route: [{ destination: { host: db } }]
      retries: { attempts: ${retries}, retryOn: 5xx }
`;
const gate = (call) => `version: 1
duration: 20s
clients:
  app:
    traffic: { kind: even, rate: 10/s, until: 10s }
    calls:
      db: { ${call} }
services:
  db: { instances: 4, workers: 5, latency: 1ms, errorRate: 100% }
expect: amplification <= 3
`;

function callIn(call) {
  const dir = tempDir({ "istio.yaml": fixture("istio.yaml"), "gate.yaml": gate(call) });
  return loadScenario(join(dir, "gate.yaml")).scenario.clients.app.calls.db;
}

test("raising attempts in a VirtualService fails check", () => {
  const dir = tempDir({ "vs.yaml": virtualService(2), "gate.yaml": gate("policyFrom: vs.yaml") });
  expect(cli(["check", join(dir, "gate.yaml")]).status).toBe(0);
  writeFileSync(join(dir, "vs.yaml"), virtualService(3));
  expect(cli(["check", join(dir, "gate.yaml")]).status).toBe(1);
});

test("a file that is edited is read again in the same process", () => {
  const dir = tempDir({ "gate.yaml": gate("policyFrom: vs.yaml") });
  for (const retries of [2, 5]) {
    writeFileSync(join(dir, "vs.yaml"), virtualService(retries));
    expect(loadScenario(join(dir, "gate.yaml")).scenario.clients.app.calls.db.retry.attempts).toBe(retries + 1);
  }
});

test("policyFrom needs one route, and lists the choices", () => {
  expect(() => callIn("policyFrom: istio.yaml")).toThrow(
    /gate\.yaml:7.*"ledger\/writes", "ledger\/exports", "ledger\/3"/,
  );
  expect(() => callIn("policyFrom: {file: istio.yaml, route: ledger}")).toThrow(/fits 3 routes/);
  expect(() => callIn("policyFrom: {file: istio.yaml, route: reads}")).toThrow(/no route "reads"/);
  expect(() => callIn("policyFrom: gone.yaml")).toThrow(/gone\.yaml: there is no such file/);
  expect(() => callIn("preset: ky, policyFrom: istio.yaml")).toThrow(/not both/);
});

test("policyFrom under via takes overrides, and hands its ejection to the call", () => {
  const call = callIn("preset: ky, via: {mesh: {policyFrom: {file: istio.yaml, route: writes}, timeout: 2s}}");
  expect(call.via.mesh).toMatchObject({ timeout: 2_000_000, proxy: true, retry: { attempts: 3 } });
  expect(call.ejection.failures).toBe(3);
});

test("a key that hides the file's own is warned of", () => {
  const call = "policyFrom: vs.yaml, timeout: 1s, retry: {attempts: 2, owner: true}";
  const dir = tempDir({ "vs.yaml": virtualService(9), "gate.yaml": gate(call) });
  const { warnings } = loadScenario(join(dir, "gate.yaml"));
  expect(warnings.map(({ message }) => message)).toEqual([expect.stringMatching(/overridden: retry\.attempts$/)]);
});

test("import --out writes a scenario that runs, and never replaces a file", () => {
  const cwd = tempDir({ "istio.yaml": fixture("istio.yaml") });
  const args = ["import", "istio.yaml", "--route", "writes", "--out", "out.yaml"];
  expect(cli(args, { cwd })).toMatchObject({ status: 0, stdout: "" });
  expect(cli(["run", "out.yaml"], { cwd }).status).toBe(0);
  writeFileSync(join(cwd, "out.yaml"), "mine");
  expect(cli(args, { cwd }).status).toBe(2);
  expect(readFileSync(join(cwd, "out.yaml"), "utf8")).toBe("mine");
});

test("the policyFrom line in an imported scenario gives the policy that is printed under it", () => {
  const cwd = tempDir({ "istio.yaml": fixture("istio.yaml") });
  const { stdout } = cli(["import", "istio.yaml"], { cwd });
  writeFileSync(join(cwd, "inline.yaml"), stdout);
  writeFileSync(
    join(cwd, "linked.yaml"),
    stdout.replace(/# (policyFrom: .*\n)(?: {8}.*\n)*/g, "$1        proxy: false\n"),
  );
  const [inline, linked] = ["inline.yaml", "linked.yaml"].map((file) => loadScenario(join(cwd, file)));
  expect(linked.policySources).toHaveLength(3);
  expect(linked.scenario).toEqual(inline.scenario);
});
