import { nearestName, suggest } from "../fields/suggest.js";
import { UnitError } from "../fields/units.js";
import { describeMetric, METRIC_CATALOGUE } from "../metrics/catalogue.js";
import { UNIVERSAL_METRICS } from "../model/simulation.js";
import { callPaths, pathsUnder } from "./paths.js";

/**
 * Every metric that the things named in a scenario could have, for when it has errors and cannot be built.
 * A last NAME, such as a reason for refusal, is taken on trust from `typed`.
 */
export function possibleMetricNames(written: unknown, typed: string): string[] {
  const calls = callPaths(written).flatMap((call) => [call, ...pathsUnder(written, [call], "via")]);
  const lastKey = typed.includes(".") ? typed.slice(typed.lastIndexOf(".") + 1) : "NAME";
  return [...METRIC_CATALOGUE.keys()].flatMap((pattern) => {
    const [, owner = "", section, rest] = /^(CALL|(\w+)\.NAME(?=\.))?(.*)$/.exec(pattern) as RegExpExecArray;
    const owners =
      owner === "" ? [""] : (section ? pathsUnder(written, [[section]]) : calls).map((path) => path.join("."));
    const meant = owners.filter((each) => typed.startsWith(`${each}.`));
    return (meant.length > 0 ? meant : owners).map((each) => each + rest.replace("NAME", () => lastKey));
  });
}

const OWNER = /^(?:clients|services|queues)\.[^.]+\.(?:calls\.[^.]+\.(?:via\.[^.]+\.)?)?|^\w+\./;

function advice(metric: string, known: readonly string[]): string {
  const owner = OWNER.exec(metric)?.[0] ?? "";
  const beside = known.filter((name) => name.startsWith(owner)).map((name) => name.slice(owner.length));
  const ownerIsThere = beside.length > 0 || !/\..+\./.test(owner);
  if (describeMetric(metric) && ownerIsThere && !nearestName(metric.slice(owner.length), beside)) {
    const others =
      beside.length > 0 ? ` Under ${owner.slice(0, -1)} there are: ${beside.slice(0, 24).join(", ")}.` : "";
    return `It needs a setting that this scenario does not have.${others}`;
  }
  // Such as p99 for latency.p99, or downtime for effectiveDowntime.
  const longer = known.find((name) => name.toLowerCase().endsWith(metric.toLowerCase()));
  return longer ? `Did you mean "${longer}"?` : suggest(metric, known);
}

/** Throws UnitError unless `metric` is known. Finding the names builds the model, so they are asked for only if needed. */
export function requireMetric(metric: string, knownNames: () => readonly string[]): void {
  if (UNIVERSAL_METRICS.includes(metric)) return;
  const known = knownNames();
  if (!known.includes(metric)) throw new UnitError(`unknown metric "${metric}". ${advice(metric, known)}`);
}
