import retrying from "p-retry";
import { defineDriver } from "./driver.mjs";
import { requestOnce } from "./plain.mjs";

export const pRetry = defineDriver({
  name: "p-retry",
  connect: (port, { timeoutMs, ...options }) => ({ call: () => retrying(() => requestOnce(port, timeoutMs), options) }),
});
