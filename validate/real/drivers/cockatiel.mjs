import { ConsecutiveBreaker, circuitBreaker, handleAll, retry, wrap } from "cockatiel";
import { defineDriver } from "./driver.mjs";
import { requestOnce } from "./plain.mjs";

/** Retries around a breaker. cockatiel's `maxAttempts` counts retries. */
export const cockatiel = defineDriver({
  name: "cockatiel",
  connect(port, { maxAttempts, failures, halfOpenAfter }) {
    const breaker = circuitBreaker(handleAll, { halfOpenAfter, breaker: new ConsecutiveBreaker(failures) });
    const policy = wrap(retry(handleAll, { maxAttempts }), breaker);
    return { call: () => policy.execute(() => requestOnce(port)) };
  },
});
