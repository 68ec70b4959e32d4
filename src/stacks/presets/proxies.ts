import { isMapping } from "../../fields/structure.js";
import { overlay, type Written } from "../overlay.js";
import { type Preset, RESET_IS_RETRIED } from "./preset.js";

/** A server that is marked down refuses the attempt at once, and the retry takes it to the next. */
function adaptNginx(policy: Written, own: Written, servers: number): Written {
  const { retry, breaker } = policy;
  if (!isMapping(retry)) return policy;
  const tries = { attempts: servers, ...retry };
  if (servers === 1 && own.breaker === undefined) return { ...policy, retry: tries, breaker: "none" };
  if (!isMapping(breaker) || retry.on === undefined) return { ...policy, retry: tries };
  const on = [retry.on].flat();
  return { ...policy, retry: { ...tries, on: [...on, "refused"] }, breaker: overlay({ on }, breaker) };
}

const nginx: Preset = {
  name: "nginx",
  summary: "nginx proxy_pass to an upstream group; retry.on is proxy_next_upstream, and breaker: none is max_fails=0",
  version: "1.22.1",
  source: "nginx/nginx: ngx_http_proxy_module.c, ngx_http_upstream.c",
  evidence: "measured",
  notModelled: [
    "POST, PATCH and LOCK are not sent again once they have been sent.",
    "Passing over a server that is marked down uses one of the attempts, and sends its share to the next server alone.",
    "nginx does not mark a server down for a status on a request's last try.",
  ],
  policy: {
    timeout: "1m",
    retry: { on: ["timeout", "connection"], instance: "next" },
    breaker: { kind: "consecutive", failures: 1, openFor: "10s", scope: "target" },
    proxy: true,
  },
  adapt: {
    says:
      "retry.attempts is the number of the target's instances. The breaker counts what retry.on lists, and its " +
      "refusals are retried. A lone server has no breaker.",
    apply: adaptNginx,
  },
};

const haproxy: Preset = {
  name: "haproxy",
  summary: "HAProxy, which retries on the same server; retry.on is retry-on, and instance: next is option redispatch 1",
  version: "2.6.12",
  source: "HAProxy 2.6 configuration manual: retries, retry-on, option redispatch",
  evidence: "measured",
  notModelled: [
    "The pause after a failed connection is timeout connect, if that is under 1s, and is skipped on a redispatch.",
    RESET_IS_RETRIED,
    "Health checks, and the queue that maxconn makes.",
  ],
  policy: {
    retry: {
      attempts: 4,
      on: ["connection"],
      backoff: { kind: "by-status", base: "0s", factor: 1, after: ["connection"], baseAfter: "1s" },
      instance: "same",
    },
    proxy: true,
    outlivesCaller: true,
  },
};

export const PROXY_PRESETS: readonly Preset[] = [nginx, haproxy];
