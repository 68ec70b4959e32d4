import { type Preset, RESET_IS_RETRIED } from "./preset.js";

const ENVOY_WAITS = { backoff: { kind: "exponential", base: "25ms", cap: "250ms" }, jitter: "full" };
const WHOLE_MILLISECONDS = "Waits are rounded down to whole milliseconds.";

export const envoy = {
  name: "envoy",
  summary: "Envoy with retry_on: 5xx, and all else left at its default",
  version: "API v3, January 2026",
  source: "envoyproxy/envoy: retry_state_impl.cc, backoff_strategy.cc, route_components.proto, circuit_breaker.proto",
  evidence: "read",
  notModelled: [WHOLE_MILLISECONDS, "Connection pools, their queue of pending requests, and the 5s connect timeout."],
  policy: {
    deadline: "15s",
    retry: { attempts: 2, on: ["5xx", "timeout", "connection"], ...ENVOY_WAITS },
    budget: { kind: "concurrency", ratio: "0%", min: 3 },
    bulkhead: { limit: 1024 },
    proxy: true,
  },
} satisfies Preset;

export const istio = {
  name: "istio",
  summary: "An Istio sidecar with no retries block: it retries failed connections, but no 503 and no timeout",
  version: "1.24 to 1.32",
  source: "istio/istio: route/retry/retry.go, cluster_traffic_policy.go",
  evidence: "read",
  notModelled: [
    WHOLE_MILLISECONDS,
    "Retries of gRPC UNAVAILABLE and CANCELLED: for a gRPC service, add 503 to retry.on.",
    RESET_IS_RETRIED,
    "The receiving sidecar's own retries, least-request balancing, and the 10s connect timeout.",
  ],
  policy: { retry: { attempts: 3, on: ["connection"], ...ENVOY_WAITS, instance: "other" }, proxy: true },
} satisfies Preset;

export const linkerd = {
  name: "linkerd",
  summary: "A Linkerd ServiceProfile route with isRetryable: no limit on attempts and no backoff, only a budget",
  version: "linkerd2-proxy, August 2026",
  source: "linkerd/linkerd2: profile_translator.go; linkerd2-proxy: outbound/src/http/retry.rs; tower: tps_budget.rs",
  evidence: "read",
  notModelled: ["Requests with a body over 64 KiB are not retried.", "Balancing by latency."],
  policy: {
    retry: { attempts: "unlimited", on: ["5xx"] },
    budget: { kind: "ratio", ratio: "20%", window: "10s", floor: "10/s", earnedBy: "answer" },
    proxy: true,
  },
} satisfies Preset;

export const linkerdAnnotations = {
  name: "linkerd-annotations",
  summary: "Linkerd 2.16 and later with retry.linkerd.io/http: 5xx, which has a limit and no budget",
  version: "linkerd2-proxy, August 2026",
  source: "linkerd/linkerd2: policy-controller/grpc/src/outbound/http.rs; linkerd2-proxy: exp-backoff",
  evidence: "read",
  notModelled: linkerd.notModelled,
  policy: {
    retry: {
      attempts: 2,
      on: ["5xx", "timeout"],
      backoff: { kind: "exponential", base: "25ms", cap: "250ms" },
      jitter: { kind: "proportional", above: "100%", max: "250ms" },
    },
    proxy: true,
  },
} satisfies Preset;

export const MESH_PRESETS: readonly Preset[] = [envoy, istio, linkerd, linkerdAnnotations];
