import { expect, test } from "vitest";
import { renderExplanation } from "../../../src/report/explain/render.js";
import { terminalOf } from "../../../src/report/terminal/text.js";
import { explain } from "../../../src/study/explain/explain.js";
import { randomScenario } from "../../support/random-scenario.js";
import { chain, load, loadIfSound } from "./support.js";

const FOR_EVER = "retry: {attempts: unlimited, backoff: {kind: exponential, base: 1s}, jitter: decorrelated}";

function expectPlainFigures(loaded, where) {
  const explanation = explain(loaded);
  const numbers = [];
  JSON.stringify(explanation, (_, value) => (typeof value === "number" && numbers.push(value) ? null : value));
  expect(
    numbers.filter((value) => !(value >= 0)),
    where,
  ).toEqual([]);
  const [odd] =
    /.*(?:NaN|Infinity|undefined|null|\[object|\de[+-]\d|\s-\d).*/.exec(renderExplanation(explanation, terminalOf())) ??
    [];
  expect(odd, where).toBeUndefined();
}

test("every figure is a number or is put in words, in scenarios that mix every feature", () => {
  for (let seed = 1; seed <= 120; seed++) {
    const loaded = loadIfSound(randomScenario(seed));
    if (loaded) expectPlainFigures(loaded, `seed ${seed}`);
  }
});

// biome-ignore format: a table reads best a row to a line
test.each([
  ["a cache that always hits", { api: "cache: {hitRate: 100%, entries: 1}", inner: "retry: {attempts: 2}", db: "workers: 1" }],
  ["no traffic", { traffic: "kind: poisson, rate: 0/s", inner: "retry: {attempts: 2}, budget: ratio, breaker: rate" }],
  ["users who never think", { traffic: "kind: closed, users: 5", inner: "retry: {attempts: 2}, budget: concurrency" }],
  ["work that takes no time", { inner: "network: 0ms, retry: {attempts: 2}, budget: concurrency", db: "workers: 1, latency: 0ms" }],
  ["waits that grow for ever", { outer: FOR_EVER, inner: `timeout: 1s, ${FOR_EVER}, budget: grpc, breaker: rate` }],
  ["waits that grow for ever under a deadline", { outer: "timeout: 1s", inner: `deadline: 10s, ${FOR_EVER}` }],
  ["very many attempts", { inner: "timeout: 1s, retry: {attempts: 1000, backoff: {kind: exponential, base: 1s}}" }],
  ["endless attempts that take no time", { inner: "network: 0ms, deadline: 1s, retry: {attempts: unlimited}" }],
  ["a timeout shorter than the work above", { outer: "timeout: 1ms", api: "latency: 1s", inner: "timeout: 1s, retry: {attempts: 2}" }],
  ["a recovery that nothing sets back", { inner: "retry: {attempts: 2}", db: "recovery: {duration: 1s}" }],
])("and so it is with %s", (what, parts) => expectPlainFigures(load(chain(parts)), what));
