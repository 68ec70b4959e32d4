// By the names under which the metrics count them: `CALL.refused.NAME` and `services.NAME.rejected.NAME`.
const REASONS: Readonly<Record<string, string>> = {
  breaker: "the breaker is open",
  bulkhead: "the bulkhead is full",
  budget: "the retry budget is spent",
  attemptBudget: "the operation's attemptBudget is spent",
  deadline: "it could not start before the deadline",
  unsafeWrite: "an unsafe write is never retried",
  throttle: "throttled",
  down: "the instance is down or recovering",
  blackhole: "swallowed by a blackhole",
  queueFull: "its queue is full",
  maxWait: "it waited longer than queue.maxWait",
  abandoned: "its caller had left",
  expired: "its deadline had passed",
  rateLimit: "over the rate limit",
  shed: "load is being shed",
  crash: "the instance crashed",
  deduplicated: "its idempotency key was seen before",
};

export function reasonInWords(name: string): string {
  return REASONS[name] ?? name;
}
