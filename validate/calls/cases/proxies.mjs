import {
  AXIOS_RETRY,
  configured,
  GOT,
  HAPROXY,
  HAPROXY_ON_503,
  NGINX,
  NGINX_ON_503,
  NO_RETRIES,
} from "../../callers.mjs";
import { BLACKHOLE, defineCase, outage } from "./case.mjs";

const IMPATIENT = configured(NO_RETRIES, { timeoutMs: 900 }, { timeout: "900ms" });
const callerLeaves = { caller: IMPATIENT, fault: BLACKHOLE, lingerMs: 2000, timed: true };

export const PROXY_CASES = [
  { name: "`retry-on 503`", proxy: HAPROXY_ON_503 },
  {
    name: "`retry-on 503`, `option redispatch 1`",
    proxy: configured(
      HAPROXY,
      { lines: ["retry-on 503", "option redispatch 1"] },
      { retry: { on: [503], instance: "next" } },
    ),
  },
  { name: "`retry-on 503`, behind got", proxy: HAPROXY_ON_503, caller: GOT, servers: 1 },
  {
    name: "`retry-on response-timeout`; the caller leaves during the second attempt",
    proxy: configured(
      HAPROXY,
      { lines: ["retry-on response-timeout", "timeout server 600ms"] },
      { timeout: "600ms", retry: { on: ["timeout"] } },
    ),
    ...callerLeaves,
  },
  { name: "`http_503`", proxy: NGINX_ON_503 },
  { name: "`http_503`, one server", proxy: NGINX_ON_503, servers: 1 },
  {
    name: "`http_503`, `proxy_next_upstream_tries 2`",
    proxy: configured(
      NGINX,
      { lines: ["proxy_next_upstream http_503", "proxy_next_upstream_tries 2"] },
      { retry: { on: [503], attempts: 2 } },
    ),
  },
  { name: "`http_503`, behind axios-retry", proxy: NGINX_ON_503, caller: AXIOS_RETRY },
  {
    name: "3 calls are reset, so that `max_fails` marks every server down",
    proxy: NGINX,
    steps: [{ count: 3, fault: outage("connection") }],
    slotMs: 1000,
    timed: true,
  },
  {
    name: "`proxy_read_timeout`; the caller leaves during the second attempt",
    proxy: configured(NGINX, { lines: ["proxy_read_timeout 600ms"] }, { timeout: "600ms" }),
    ...callerLeaves,
  },
].map((keys) => defineCase({ caller: NO_RETRIES, servers: 3, fault: outage(503), ...keys }));
