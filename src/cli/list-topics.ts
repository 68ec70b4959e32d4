import * as kit from "../fields/kit.js";
import { readTextFile } from "../input/text-file.js";
import { parseYamlDocuments } from "../input/yaml.js";
import { METRIC_CATALOGUE } from "../metrics/catalogue.js";
import { priceSets } from "../model/accounts/prices.js";
import type { Plugin, Strategies } from "../policy/strategies.js";
import { bundledScenarios } from "../scenario/bundled.js";
import { strategiesWith } from "../scenario/plugins.js";
import { PRESETS } from "../stacks/presets/index.js";

/** Something that a scenario or a command can name. */
export interface Item {
  readonly name: string;
  readonly summary: string;
  /** Shown when its topic is asked for by name. */
  readonly details: Readonly<Record<string, unknown>>;
}

function scenarios(): Item[] {
  return bundledScenarios().map(({ name, file }) => {
    const written = parseYamlDocuments(readTextFile(file), file)[0].value as {
      description?: string;
      variants?: object;
    };
    const details = { variants: Object.keys(written.variants ?? {}), file };
    return { name, summary: written.description?.trim() ?? "", details };
  });
}

function presets(): Item[] {
  return PRESETS.map(({ name, summary, version, evidence, source, policy, adapt, notModelled }) => ({
    name,
    summary,
    details: { version, evidence, source, ...policy, ...(adapt && { adapts: adapt.says }), notModelled },
  }));
}

/** The key under which a scenario names each family's kinds. */
const STRATEGY_KEYS: Readonly<Record<keyof Strategies, string>> = {
  backoffs: "backoff",
  jitters: "jitter",
  retryAfters: "retryAfter",
  budgets: "budget",
  breakers: "breaker",
  throttles: "throttle",
};

function strategies(plugins: readonly Plugin[]): Item[] {
  const all = strategiesWith(plugins);
  return Object.entries(STRATEGY_KEYS).map(([family, name]) => {
    const kinds = all[family as keyof Strategies];
    const options = kinds.map(({ kind, options }) => [kind, Object.keys(options?.(kit) ?? {})]);
    return { name, summary: kinds.map(({ kind }) => kind).join(", "), details: Object.fromEntries(options) };
  });
}

function prices(): Item[] {
  return Object.entries(priceSets()).map(([name, { asOf = "undated", ...set }]) => ({
    name,
    summary: `${Object.entries(set)
      .map(([key, price]) => `${key} $${price}`)
      .join(", ")} (${asOf})`,
    details: {},
  }));
}

function metrics(): Item[] {
  return [...METRIC_CATALOGUE].map(([name, { unit, meaning }]) => ({
    name,
    summary: `${meaning} (${unit})`,
    details: {},
  }));
}

export const TOPICS = { scenarios, presets, strategies, prices, metrics };
