import { nowMs } from "../clock.mjs";

/**
 * One server's workers and FIFO queue. It never looks at whether a caller is still there.
 * `faultNow(kind)` gives the fault of that kind that is in force, and `log` collects arrivals and service times.
 * Returns the function that takes a request, as a callback for its answer.
 */
export function createInstance({ workers, queueLimit, workMs: [leastMs, mostMs] }, index, faultNow, log) {
  const waiting = [];
  let busy = 0;

  function work(answer) {
    busy++;
    const startedMs = nowMs();
    const workMs = (leastMs + Math.random() * (mostMs - leastMs)) * (faultNow("slowdown")?.factor ?? 1);
    setTimeout(() => {
      answer({ status: 200 });
      log.serviceTimesMs.push(nowMs() - startedMs);
      busy--;
      if (waiting.length > 0) work(waiting.shift());
    }, workMs);
  }

  return (answer) => {
    log.arrivals.push({ atMs: nowMs(), instance: index });
    if (faultNow("blackhole")) return;
    const outage = faultNow("outage");
    if (outage) answer({ status: outage.status ?? 503, retryAfterMs: outage.retryAfterMs });
    else if (busy < workers) work(answer);
    else if (waiting.length < queueLimit) waiting.push(answer);
    else answer({ status: 503 });
  };
}
