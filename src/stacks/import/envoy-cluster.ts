import type { Written } from "../overlay.js";
import { envoy } from "../presets/meshes.js";
import { concurrentRetries, countOr, outlierEjection, poolLimit, retryBudget } from "./envoy-limits.js";
import type { Notes } from "./route.js";
import type { Setting } from "./setting.js";
import { percentage } from "./values.js";

const DEFAULT_RETRIES = envoy.policy.budget.min;
const DEFAULT_POOL = envoy.policy.bulkhead.limit;

export const DEFAULT_CLUSTER_LIMITS: Written = { budget: envoy.policy.budget, bulkhead: envoy.policy.bulkhead };

function thresholdLimits(cluster: Setting, notes: Notes): Written {
  const breakers = cluster.get("circuitBreakers");
  const entries = breakers.get("thresholds").items();
  // The first entry for the default priority wins.
  const own = entries.find((entry) => !/^(?:high|1)$/i.test(entry.get("priority").text() ?? ""));
  for (const entry of entries) if (entry !== own) notes.notModelled(entry, "only the default priority is read");
  notes.leftovers(breakers);
  if (!own) return DEFAULT_CLUSTER_LIMITS;

  const budget = own.get("retryBudget");
  const percent = budget.get("budgetPercent");
  const maxRetries = own.get("maxRetries");
  const retries = budget.present
    ? retryBudget(
        // An empty Percent message is 0, not the default.
        typeof percent.value === "object" && percent.present
          ? percent.holding(percent.get("value").value ?? 0)
          : percent,
        countOr(budget.get("minRetryConcurrency"), DEFAULT_RETRIES),
        budget.get("budgetInterval"),
        maxRetries,
        notes,
      )
    : concurrentRetries(0, countOr(maxRetries, DEFAULT_RETRIES));
  const pool = {
    connections: own.get("maxConnections"),
    pending: own.get("maxPendingRequests"),
    requests: own.get("maxRequests"),
    http2: /http2_?protocol_?options/i.test(JSON.stringify(cluster.value)),
  };
  const limits = { ...retries, ...poolLimit(pool, (setting) => countOr(setting, DEFAULT_POOL), notes) };
  notes.leftovers(budget);
  notes.leftovers(own, ["trackRemaining"]);
  return limits;
}

function outlierLimits(block: Setting, notes: Notes): Written {
  if (!block.present) return {};
  const streak = (key: string, enforcedByDefault: number): number => {
    const enforcing = block.get(`enforcing_${key}`);
    const chance = enforcing.read(percentage) ?? enforcedByDefault;
    if (chance > 0 && chance < 100) notes.notModelled(enforcing, "every such streak ejects");
    const setting = block.get(key);
    if (chance === 0 && setting.present)
      notes.add("warning", setting, `this has no effect while enforcing_${key} is 0`);
    return chance === 0 ? 0 : countOr(setting, 5);
  };
  const streaks = { any5xx: streak("consecutive_5xx", 100), gateway: streak("consecutive_gateway_failure", 0) };
  const ejection = outlierEjection(block, streaks, notes);
  if (block.get("enforcingSuccessRate").read(percentage) !== 0) notes.notModelled(block, "ejection by success rate");
  notes.leftovers(block);
  return ejection;
}

/** The budget, bulkhead and ejection that an Envoy cluster puts on each route to it. */
export function clusterLimits(cluster: Setting, notes: Notes): Written {
  const limits = { ...thresholdLimits(cluster, notes), ...outlierLimits(cluster.get("outlierDetection"), notes) };
  notes.relatedLeftovers(cluster);
  return limits;
}
