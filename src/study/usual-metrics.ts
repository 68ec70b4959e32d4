const OF_USERS = ["effectiveDowntime", "recovered", "successRate", "latency.p99"];
const OF_LOAD = ["amplification", "peakRate"];
const OF_QUEUES = /^queues\.[^.]+\.(?:oldestAge|deadLetters|expired|backlog)$/;

/** Of a scenario's metrics, those that a study watches unless told otherwise: users, messages and load. */
export function usualMetrics(names: readonly string[]): string[] {
  const has = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  return [
    ...(has(/^clients\./) ? OF_USERS : []),
    ...names.filter((name) => OF_QUEUES.test(name)),
    ...OF_LOAD,
    ...(has(/^services\.[^.]+\.duplicates$/) ? ["duplicates"] : []),
    ...(has(/^services\.[^.]+\.cost$/) ? ["cost"] : []),
  ];
}
