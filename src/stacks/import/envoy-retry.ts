// What Envoy does with a retry policy, whether it was written for Envoy, for Istio or for a gateway.
import { writeDuration } from "../../fields/units.js";
import { MILLISECOND, type Micros } from "../../kernel/time.js";
import type { Written } from "../overlay.js";
import { grpcFailures } from "./grpc-codes.js";
import type { Notes } from "./route.js";
import type { Setting } from "./setting.js";
import { distinctFailures, type Failure, isErrorCode, wholeNumber } from "./values.js";

const DEFAULT_BASE_US = 25 * MILLISECOND;

export const NO_RESPONSE: readonly Failure[] = ["timeout", "connection"];
export const GATEWAY_ERRORS: readonly Failure[] = [502, 503, 504, ...NO_RESPONSE];

const HTTP_CONDITIONS = new Map<string, readonly Failure[]>([
  ["5xx", ["5xx", ...NO_RESPONSE]],
  ["gateway-error", GATEWAY_ERRORS],
  ["reset", NO_RESPONSE],
  ["reset-before-request", ["connection"]],
  ["connect-failure", ["connection"]],
  ["refused-stream", ["connection"]],
  ["retriable-4xx", [409]],
  ["retriable-status-codes", []],
]);
const GRPC_CONDITIONS = ["cancelled", "deadline-exceeded", "resource-exhausted", "internal", "unavailable"];

export function envoyWaits(baseUs: Micros = DEFAULT_BASE_US, capUs: Micros = 10 * baseUs): Written {
  return { backoff: { kind: "exponential", base: writeDuration(baseUs), cap: writeDuration(capUs) }, jitter: "full" };
}

export function statusCodes(list: Setting, notes: Notes): number[] {
  return list.items().flatMap((item) => {
    const code = item.require(wholeNumber);
    if (isErrorCode(code)) return [code];
    notes.notModelled(item, "only statuses from 400 to 599 are failures here");
    return [];
  });
}

/** What `retry_on` retries. `codes` are those that the policy lists beside it. */
export function retriedFailures(
  retryOn: Setting,
  codes: readonly number[],
  grpcRoute: boolean,
  notes: Notes,
): Failure[] {
  const words = retryOn.words().filter((word) => !isErrorCode(Number(word)) || !codes.includes(Number(word)));
  const grpcWords = words.filter((word) => GRPC_CONDITIONS.includes(word));
  const unknown = words.filter((word) => !HTTP_CONDITIONS.has(word) && !grpcWords.includes(word));
  if (unknown.length > 0) notes.notModelled(retryOn, `the conditions ${unknown.join(", ")}`);
  const grpcStatuses = grpcWords.flatMap((word) => grpcFailures(word) ?? []);
  const speaksGrpc = grpcRoute || (codes.length === 0 && grpcWords.length === words.length);
  const http = [...words.flatMap((word) => HTTP_CONDITIONS.get(word) ?? []), ...codes];
  if (grpcWords.length > 0 && !speaksGrpc) {
    const advice = `For a gRPC service, add ${grpcStatuses.join(" and ")} to retry.on`;
    notes.add("assumed", retryOn, `plain HTTP, which ${grpcWords.join(" and ")} never match. ${advice}`);
  }
  return distinctFailures(speaksGrpc ? [...http, ...grpcStatuses] : http);
}

export function warnOfUnretriedTimeout(perTry: Setting, retried: readonly Failure[], notes: Notes): void {
  if (!perTry.present || retried.includes("timeout")) return;
  notes.add("warning", perTry, "a try that times out is not retried; that takes reset, gateway-error or 5xx");
}
