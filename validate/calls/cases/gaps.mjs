import {
  AWS_ADAPTIVE,
  AWS_STANDARD,
  AXIOS_RETRY,
  configured,
  GOT,
  GRPC,
  HAPROXY_ON_503,
  KY,
  NGINX_ON_503,
  NO_RETRIES,
  P_RETRY,
  STRIPE,
  UNDICI,
} from "../../callers.mjs";
import { defineCase, outage } from "./case.mjs";

// Its ten default waits take 17 minutes.
const SHORT_P_RETRY = configured(P_RETRY, { retries: 3 }, { retry: { attempts: 4 } });
const ALWAYS_503 = { name: "503", fault: outage(503) };

export const GAP_CASES = [
  ...[AWS_STANDARD, AWS_ADAPTIVE, AXIOS_RETRY, GOT, GRPC, KY, SHORT_P_RETRY, STRIPE, UNDICI].flatMap((caller) => [
    { caller, ...ALWAYS_503 },
    { caller, name: "503, Retry-After: 1", fault: outage(503, 1000) },
  ]),
  { caller: AWS_STANDARD, name: "429", fault: outage(429) },
  { caller: AWS_STANDARD, name: "429, Retry-After: 1", fault: outage(429, 1000) },
  {
    caller: configured(STRIPE, { maxNetworkRetries: 5 }, { retry: { attempts: 6 } }),
    ...ALWAYS_503,
    name: "503, 5 retries",
  },
  { caller: NO_RETRIES, proxy: HAPROXY_ON_503, ...ALWAYS_503 },
  { caller: NO_RETRIES, proxy: NGINX_ON_503, servers: 3, ...ALWAYS_503 },
].map(defineCase);
