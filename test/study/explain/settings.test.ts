import { expect, test } from "vitest";
import { mapping, readField } from "../../../src/fields/structure.js";
import { scenarioKeys } from "../../../src/model/scenario.js";
import { BUILT_IN_STRATEGIES } from "../../../src/policy/strategies.js";
import { defineBackoff } from "../../../src/policy/strategy.js";
import { PRESETS } from "../../../src/stacks/presets/index.js";
import { explain } from "../../../src/study/explain/explain.js";
import { writeSettings } from "../../../src/study/explain/settings.js";
import { hop } from "../../model/support.js";
import { randomScenario } from "../../support/random-scenario.js";
import { explained, load } from "./support.js";

test("settings as they are shown read back as the same scenario", () => {
  const keys = scenarioKeys(BUILT_IN_STRATEGIES);
  const field = mapping(keys);
  for (let seed = 1; seed <= 60; seed++) {
    const { value } = readField(field, randomScenario(seed));
    if (value) expect(readField(field, writeSettings(value, keys)), `seed ${seed}`).toEqual({ value, problems: [] });
  }
});

test("defaults are shown with their units, a plug-in's too", () => {
  const slow = defineBackoff({
    kind: "slow",
    options: (f) => ({ step: f.defaulted(f.duration, "90s", ""), part: f.defaulted(f.share, 0.07, "") }),
    create: () => () => 1,
  });
  const loaded = load(hop({ call: "retry: {backoff: slow}, budget: ratio" }), { plugins: [{ backoffs: [slow] }] });
  expect(explain(loaded).callers[0].calls[0].layers[0].settings).toMatchObject({
    timeout: "none",
    retry: { attempts: 1, backoff: { kind: "slow", step: "90s", part: "7%" }, jitter: "none" },
    budget: { kind: "ratio", ratio: "20%", window: "10s", floor: "10/s" },
    breaker: "none",
  });
});

test("a rate breaker's sample is shown", () => {
  const breakerOf = (breaker) =>
    explained(hop({ call: `breaker: ${breaker}` })).callers[0].calls[0].layers[0].settings.breaker;
  expect(breakerOf("rate")).toMatchObject({ calls: 100, minimumCalls: 100 });
  expect(breakerOf("{kind: rate, calls: 20}")).toMatchObject({ calls: 20, minimumCalls: 20 });
});

test.each(PRESETS)("the preset $name is shown expanded, with where it comes from", ({ name, version, notModelled }) => {
  const { presets, callers } = explained(hop({ call: `via: {layer: {preset: ${name}}}` }));
  expect(presets).toMatchObject([{ name, version, notModelled }]);
  const [own, layer] = callers[0].calls[0].layers;
  expect([own.policySource, layer.policySource]).toEqual([null, `preset ${name}`]);
  expect(layer.settings).not.toHaveProperty("preset");
});
