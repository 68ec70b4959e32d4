import { join } from "node:path";
import { expect, test } from "vitest";
import { RunRefused } from "../../src/kernel/problem.js";
import { runOnce } from "../../src/model/simulation.js";
import { parseScenario } from "../../src/scenario/load.js";
import { loadPlugins } from "../../src/scenario/plugins.js";
import { BASE, folderWith, refusals } from "./support.js";

const QUOTA = `{ budgets: [{
  kind: "quota",
  options: (f) => ({ retries: f.required(f.count(), "How many in all.") }),
  create: ({ retries }) => ({ left: retries, allowsRetry() { return this.left > 0; }, retryGranted() { this.left--; } }),
}] }`;

function loadWith(plugins, call) {
  return parseScenario(BASE, { plugins, set: ["services.api.errorRate=100%", `clients.app.calls.api=${call}`] });
}
const runOf = ({ scenario, strategies }) => runOnce(scenario, { seed: 1, strategies });

test.each([
  ["a.mjs", `export default ${QUOTA}`],
  ["a.cjs", `module.exports = ${QUOTA}`],
])("%s gives a kind that a scenario can use", async (name, code) => {
  const file = join(folderWith({ [name]: code }), name);
  const loaded = loadWith(
    await loadPlugins([file, file]),
    "{retry: {attempts: 3}, budget: {kind: quota, retries: 17}}",
  );
  expect(runOf(loaded).metrics["clients.app.calls.api.retries"]).toBe(17);
  expect(loaded.pluginFiles).toEqual([file]);
  expect(refusals(() => loaded.with({ set: ["clients.app.calls.api.budget.retries=x"] }))[0]).toMatch(/not a number/);
});

test("a plug-in given as an object has no file, and is unknown to other scenarios", () => {
  const call = "{retry: {backoff: mine}}";
  expect(loadWith([{ backoffs: [{ kind: "mine", create: () => () => 0 }] }], call).pluginFiles).toBeNull();
  expect(refusals(() => loadWith([], call))[0]).toMatch(/unknown kind "mine"/);
});

test.each([
  [undefined, /no such plug-in file/],
  ["\nthrow new Error('boom')", /p.mjs:2:\d+: the plug-in failed to load: boom/],
  ["export const backoffs = []", /default export/],
  ["export default {}", /a plug-in is an object such as/],
  ["export default { backoff: [] }", /Did you mean "backoffs"/],
  ["export default { backoffs: [{ create() {} }] }", /backoffs.0: kind must be/],
  ["export default { backoffs: [{ kind: 'a' }] }", /create must be a function/],
  ["export default { backoffs: [{ kind: 'Fixed', create() {} }] }", /"Fixed" is taken/],
  ["export default { backoffs: [{ kind: 'a', create() {}, options: () => ({ base: 5 }) }] }", /a field for each/],
  ["export default { backoffs: [{ kind: 'a', create() {}, options: (f) => f.nope() }] }", /options\(\) threw/],
  ["export default { budgets: [{ kind: 'a', create() {}, options: (f) => ({ scope: f.text }) }] }", /named "scope"/],
])("refuses %j", async (code, message) => {
  const file = join(folderWith(code ? { "p.mjs": code } : {}), "p.mjs");
  await expect(loadPlugins([file])).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});

const fail = () => {
  throw new Error("boom");
};

test.each([
  [fail, /threw in create\(\): boom/],
  [() => ({ allowRetry: () => true }), /at least one of allowsRetry/],
  [() => ({ allowsRetry: fail }), /threw in allowsRetry\(\): boom/],
  [() => ({ allowsRetry() {} }), /gave undefined from allowsRetry\(\)/],
  [() => ({ allowsRetry: async () => false }), /async/],
  [() => ({ delayUs: () => Number.NaN }), /gave NaN from delayUs/],
])("a plug-in's mistake in a run is a refusal %#", (create, message) => {
  const loaded = loadWith([{ budgets: [{ kind: "mine", create }] }], "{retry: {attempts: 2}, budget: mine}");
  expect(() => runOf(loaded)).toThrow(RunRefused);
  expect(() => runOf(loaded)).toThrow(message);
});
