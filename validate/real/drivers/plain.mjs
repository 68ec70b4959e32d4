import { request } from "undici";
import { defineDriver, urlOf } from "./driver.mjs";

/** One attempt, for the libraries that wrap any function. */
export async function requestOnce(port, timeoutMs) {
  const { statusCode, body } = await request(urlOf(port), { signal: timeoutMs && AbortSignal.timeout(timeoutMs) });
  await body.dump();
  if (statusCode !== 200) throw new Error(`status ${statusCode}`);
}

/** A caller that never retries, to put in front of a proxy. */
export const plain = defineDriver({
  name: "undici",
  connect: (port, { timeoutMs }) => ({ call: () => requestOnce(port, timeoutMs) }),
});
