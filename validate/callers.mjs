// Each real library and proxy, beside the preset that stands for it.
import { awsSdk } from "./real/drivers/aws-sdk.mjs";
import { axiosRetry } from "./real/drivers/axios-retry.mjs";
import { got } from "./real/drivers/got.mjs";
import { grpc } from "./real/drivers/grpc.mjs";
import { ky } from "./real/drivers/ky.mjs";
import { pRetry } from "./real/drivers/p-retry.mjs";
import { plain } from "./real/drivers/plain.mjs";
import { stripe } from "./real/drivers/stripe.mjs";
import { undici } from "./real/drivers/undici.mjs";
import { haproxy } from "./real/proxies/haproxy.mjs";
import { nginx } from "./real/proxies/nginx.mjs";

/** gRPC has no default policy. The preset is the example in its design, gRFC A6. */
const A6_POLICY = {
  maxAttempts: 4,
  initialBackoff: "0.1s",
  maxBackoff: "1s",
  backoffMultiplier: 2,
  retryableStatusCodes: ["UNAVAILABLE"],
};

export const AWS_STANDARD = { driver: awsSdk, policy: { preset: "aws-sdk-standard" } };
export const AWS_ADAPTIVE = {
  driver: awsSdk,
  options: { retryMode: "adaptive" },
  policy: { preset: "aws-sdk-adaptive" },
};
export const AXIOS_RETRY = { driver: axiosRetry, policy: { preset: "axios-retry" } };
export const GOT = { driver: got, policy: { preset: "got" } };
export const GRPC = { driver: grpc, options: { retryPolicy: A6_POLICY }, policy: { preset: "grpc" } };
export const KY = { driver: ky, policy: { preset: "ky" } };
export const P_RETRY = { driver: pRetry, policy: { preset: "p-retry" } };
export const STRIPE = { driver: stripe, policy: { preset: "stripe" } };
export const UNDICI = { driver: undici, policy: { preset: "undici" } };
export const NO_RETRIES = { driver: plain, policy: {} };
export const HAPROXY = { driver: haproxy, policy: { preset: "haproxy" } };
export const NGINX = { driver: nginx, policy: { preset: "nginx" } };
export const HAPROXY_ON_503 = configured(HAPROXY, { lines: ["retry-on 503"] }, { retry: { on: [503] } });
export const NGINX_ON_503 = configured(
  NGINX,
  { lines: ["proxy_next_upstream http_503"], server: "max_fails=0" },
  { retry: { on: [503] }, breaker: "none" },
);

/** A caller or proxy with more of its real `options`, and the keys that say the same in a scenario. */
export function configured(layer, options, policy) {
  return { ...layer, options: { ...layer.options, ...options }, policy: { ...layer.policy, ...policy } };
}
