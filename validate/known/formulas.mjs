import { sum, times } from "../arithmetic.mjs";

/** The chance that an arrival finds M/M/c/K full. `load` is the arrival rate over one worker's service rate. */
export function blocking(load, workers, room) {
  const weights = [1];
  for (const held of times(room, (index) => index + 1)) weights.push((weights.at(-1) * load) / Math.min(held, workers));
  return weights.at(-1) / sum(weights);
}

/** The mean response time of M/M/c, by Erlang's C formula. */
export function erlangResponse(arrivalRate, serviceRate, workers) {
  const load = arrivalRate / serviceRate;
  const erlangB = blocking(load, workers, workers);
  const waits = erlangB / (1 - (load / workers) * (1 - erlangB));
  return 1 / serviceRate + waits / (workers * serviceRate - arrivalRate);
}

/** The mean response time of M/D/1, by the Pollaczek-Khinchine formula. */
export function fixedServiceResponse(arrivalRate, serviceRate) {
  const utilisation = arrivalRate / serviceRate;
  return (1 + utilisation / (2 * (1 - utilisation))) / serviceRate;
}

export function expectedAttempts(failureRate, mostAttempts) {
  return sum(times(mostAttempts, (failures) => failureRate ** failures));
}
