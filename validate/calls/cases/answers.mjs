// What each library does with its defaults when one call always gets the same answer.
import {
  AWS_ADAPTIVE,
  AWS_STANDARD,
  AXIOS_RETRY,
  configured,
  GOT,
  GRPC,
  HAPROXY,
  KY,
  NGINX,
  NO_RETRIES,
  P_RETRY,
  STRIPE,
  UNDICI,
} from "../../callers.mjs";
import { BLACKHOLE, defineCase, outage } from "./case.mjs";

const ANSWERS = {
  400: outage(400),
  408: outage(408),
  409: outage(409),
  429: outage(429),
  "429, Retry-After": outage(429, 1000),
  500: outage(500),
  501: outage(501),
  502: outage(502),
  503: outage(503),
  reset: outage("connection"),
};
const NOT_IN_GRPC = ["408", "502", "reset"];

/** HAProxy retries a refused connection but not a reset one, and the model has one status for both. */
const RESET_AT_HAPROXY = { real: [1], simulated: [4] };

export const ANSWER_COLUMNS = [...Object.keys(ANSWERS).sort(), "no answer"];

// Its ten default waits take 17 minutes.
const QUICK_P_RETRY = configured(P_RETRY, { minTimeout: 1 }, { retry: { backoff: { base: "1ms" } } });

const TIMEOUT = { timeout: "400ms" };
const requestHandler = { requestTimeout: 400, throwOnRequestTimeout: true };
const proxied = (proxy) => ({ caller: NO_RETRIES, proxy, servers: 3 });

/** Each with its defaults, and with its own kind of timeout. */
const SUBJECTS = [
  [{ caller: AWS_STANDARD }, { caller: configured(AWS_STANDARD, { requestHandler }, TIMEOUT) }],
  [{ caller: AWS_ADAPTIVE }, { caller: configured(AWS_ADAPTIVE, { requestHandler }, TIMEOUT) }],
  [{ caller: AXIOS_RETRY }, { caller: configured(AXIOS_RETRY, { timeout: 400 }, { deadline: "400ms" }) }],
  [{ caller: GOT }, { caller: configured(GOT, { timeout: { request: 400 } }, TIMEOUT) }],
  [{ caller: GRPC }, { caller: configured(GRPC, { timeout: "1s" }, { deadline: "1s" }) }],
  [{ caller: KY }, { caller: configured(KY, { timeout: 400 }, TIMEOUT) }],
  [{ caller: QUICK_P_RETRY }, { caller: configured(QUICK_P_RETRY, { timeoutMs: 400 }, TIMEOUT) }],
  [{ caller: STRIPE }, { caller: configured(STRIPE, { timeout: 400 }, TIMEOUT) }],
  [{ caller: UNDICI }, { caller: configured(UNDICI, { headersTimeout: 400 }, TIMEOUT) }],
  [proxied(HAPROXY), proxied(configured(HAPROXY, { lines: ["timeout server 400ms"] }, TIMEOUT))],
  [proxied(NGINX), proxied(configured(NGINX, { lines: ["proxy_read_timeout 400ms"] }, TIMEOUT))],
];

export const ANSWER_CASES = SUBJECTS.flatMap(([defaults, withTimeout]) => [
  ...Object.entries(ANSWERS)
    .filter(([column]) => defaults.caller !== GRPC || !NOT_IN_GRPC.includes(column))
    .map(([column, fault]) => {
      const knownDifference = defaults.proxy === HAPROXY && column === "reset" ? RESET_AT_HAPROXY : undefined;
      return defineCase({ ...defaults, column, fault, knownDifference });
    }),
  defineCase({ ...withTimeout, column: "no answer", fault: BLACKHOLE, timed: true }),
]);
