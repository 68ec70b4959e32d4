import { suggest } from "../../fields/suggest.js";
import { writeDuration } from "../../fields/units.js";
import { count, flag, number } from "../../fields/values.js";
import type { Written } from "../overlay.js";
import { grpc } from "../presets/frameworks.js";
import { GRPC_CODE_NAMES, grpcFailures } from "./grpc-codes.js";
import { type ImportedRoute, type Importer, Notes } from "./route.js";
import type { Setting } from "./setting.js";
import { configDuration, distinctFailures, type Failure, timeLimits } from "./values.js";

const MOST_ATTEMPTS = 5;

function attemptsOf(policy: Setting, notes: Notes): number {
  const setting = policy.get("maxAttempts");
  const attempts = setting.require(count(2));
  if (attempts > MOST_ATTEMPTS)
    notes.add("warning", setting, `gRPC treats this as ${MOST_ATTEMPTS}, unless the client raises its limit`);
  return Math.min(attempts, MOST_ATTEMPTS);
}

function failuresOf(codes: Setting): Failure[] {
  const failures = codes
    .words()
    .flatMap((code) => grpcFailures(code) ?? codes.fail(`unknown status "${code}". ${suggest(code, GRPC_CODE_NAMES)}`));
  // A client reports a failed connection as UNAVAILABLE.
  return distinctFailures(failures.includes(503) ? [...failures, "connection"] : failures);
}

function retryOf(policy: Setting, notes: Notes): Written {
  if (!policy.present) return { attempts: 1 };
  const capUs = policy.get("maxBackoff").require(configDuration);
  const baseUs = Math.min(capUs, policy.get("initialBackoff").require(configDuration));
  const multiplier = policy.get("backoffMultiplier");
  const factor = multiplier.require(number(0, 1000));
  if (factor < 1) notes.notModelled(multiplier, "waits that shrink; here they stay the same");
  const codes = policy.get("retryableStatusCodes");
  if (codes.words().length === 0) codes.fail("gRPC needs at least one retryable status");
  const retry = {
    ...grpc.policy.retry,
    attempts: attemptsOf(policy, notes),
    on: failuresOf(codes),
    backoff: {
      kind: "exponential",
      base: writeDuration(baseUs),
      cap: writeDuration(capUs),
      factor: Math.max(1, factor),
    },
  };
  notes.leftovers(policy);
  return retry;
}

function hedgeOf(policy: Setting, notes: Notes): Written {
  const hedge = {
    after: writeDuration(policy.get("hedgingDelay").read(configDuration) ?? 0),
    attempts: attemptsOf(policy, notes),
    on: failuresOf(policy.get("nonFatalStatusCodes")),
  };
  notes.add("assumed", policy, "a client that can hedge, as those for Java, .NET and Node can");
  notes.leftovers(policy);
  return hedge;
}

function policyOf(method: Setting, throttling: Setting, notes: Notes): Written {
  const [retry, hedging] = [method.get("retryPolicy"), method.get("hedgingPolicy")];
  if (retry.present && hedging.present) hedging.fail("gRPC allows a retryPolicy or a hedgingPolicy, not both");
  const tokens = (key: string): number => throttling.get(key).require(number(0.001, 1000));
  const policy = {
    ...timeLimits(undefined, method.get("timeout").read(configDuration)),
    ...(hedging.present ? { hedge: hedgeOf(hedging, notes) } : { retry: retryOf(retry, notes) }),
    ...(throttling.present
      ? { budget: { kind: "grpc", maxTokens: tokens("maxTokens"), tokenRatio: tokens("tokenRatio") } }
      : {}),
  };
  const waits = method.get("waitForReady");
  if (waits.read(flag)) notes.notModelled(waits, "a call waits for a connection; here it fails without one");
  notes.leftovers(throttling);
  notes.relatedLeftovers(method);
  return policy;
}

/** The most specific name wins whole, so each is a route of its own. */
function readConfig(config: Setting): ImportedRoute[] {
  const methods = config.get("methodConfig").items();
  const services = new Set(
    methods.flatMap((method) =>
      method
        .get("name")
        .items()
        .map((name) => name.get("service").text()),
    ),
  );
  // One config is for one server, whatever services that has.
  const target = (services.size === 1 && [...services][0]) || "grpc-server";
  return methods.flatMap((method) => {
    const notes = new Notes();
    const policy = policyOf(method, config.get("retryThrottling"), notes);
    return method
      .get("name")
      .items()
      .map((entry) => {
        const name = [entry.get("service").text(), entry.get("method").text()].filter(Boolean).join("/") || "default";
        return { system: "gRPC", name, target, policy, notes: notes.all, at: entry.location };
      });
  });
}

export const importGrpc: Importer = (documents) =>
  documents.filter((each) => each.has("methodConfig")).flatMap(readConfig);
