import CircuitBreaker from "opossum";
import { defineDriver } from "./driver.mjs";
import { requestOnce } from "./plain.mjs";

export const opossum = defineDriver({
  name: "opossum",
  connect(port, options) {
    const breaker = new CircuitBreaker(() => requestOnce(port), options);
    return { call: () => breaker.fire(), close: () => breaker.shutdown() };
  },
});
