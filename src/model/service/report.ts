import { meanUs } from "../../fields/time.js";
import { SECOND } from "../../kernel/time.js";
import { quotient, sum } from "../../metrics/arithmetic.js";
import { scalings } from "../actions/scale.js";
import type { Service } from "../engine/service.js";
import { trackPeakRate } from "../observe/peak-rate.js";

const CAPACITY_SAMPLE = 256;

/** Requests a second that its workers could serve now. Null where calls or unlimited workers leave that open. */
function capacity(service: Service, meanLatencyUs: number): number | null {
  const { spec, instances, paces } = service;
  const latencyUs = meanLatencyUs + spec.latencyPerInFlight * service.workersEach;
  if (service.workersEach === Infinity || latencyUs === 0 || service.makeCalls) return null;
  const sampled = Math.min(instances, CAPACITY_SAMPLE);
  let workers = 0;
  for (let i = 0; i < sampled; i++) {
    const instance = Math.floor(((i + 0.5) * instances) / sampled);
    let effective = service.workers[instance];
    for (const pace of paces) effective *= pace(instance);
    workers += effective;
  }
  return (workers * (instances / sampled) * SECOND) / latencyUs;
}

/** The metrics and series that every service has. */
export function reportService(service: Service): void {
  const { world } = service;
  const { series } = world;
  const prefix = service.path.join(".");
  const peakRate = trackPeakRate(world, `${prefix}.peakRate`, () => service.attempts);
  series.rate(`${prefix}.firstAttempts`, () => service.attempts - service.repeats);
  series.rate(`${prefix}.retries`, () => service.repeats);
  series.rate(`${prefix}.goodput`, () => service.usefulAnswers);
  series.level(`${prefix}.queueDepth`, () => service.waiting.total);
  series.level(`${prefix}.busyWorkers`, () => service.busyTotal);
  const meanLatencyUs = meanUs(service.spec.latency);
  series.point(`${prefix}.capacity`, () => capacity(service, meanLatencyUs));

  world.reporters.push(({ metrics }) => {
    const demand = service.demand.total();
    const { instanceSlots, attempts, extra } = service;
    const counts = instanceSlots === 1 ? [attempts - extra, extra] : service.countsByInstance;
    // Routing is never quite even, and first attempts that chance sent to one instance are no amplification.
    const ratios = new Float64Array(instanceSlots).map(
      (_, i) => amplification(counts[2 * i] + counts[2 * i + 1], Math.max(demand / instanceSlots, counts[2 * i])) ?? 0,
    );
    const worst = ratios.reduce((top, ratio, i) => (ratio > ratios[top] ? i : top), 0);
    const own = {
      attempts: service.attempts,
      retries: service.repeats,
      amplification: amplification(service.attempts, demand),
      worstInstanceAmplification: demand > 0 ? ratios[worst] : null,
      worstInstance: service.attempts > 0 ? worst : null,
      peakRate: peakRate(),
      downtime: 0,
      served: service.served,
      rejected: sum(service.rejections.all.map(({ count }) => count)),
      peakQueue: service.peakQueue,
      workSeconds: service.workUs / SECOND,
      wastedWork: quotient(service.wastedUs, service.workUs),
    };
    for (const [name, value] of Object.entries(own)) metrics[`${prefix}.${name}`] = value;
    for (const { name, count } of service.rejections.all) metrics[`${prefix}.rejected.${name}`] = count;
  });

  if (!service.spec.autoscale && scalings(world.scenario, service.name).length === 0) return;
  let peakInstances = service.instances;
  service.resized.push(() => {
    peakInstances = Math.max(peakInstances, service.instances);
  });
  series.level(`${prefix}.instances`, () => service.instances);
  world.reporters.push(({ metrics }) => {
    metrics[`${prefix}.peakInstances`] = peakInstances;
  });
}

/** Demand is a sum of fractions, so it is rounded: a healthy run must give 1, and not a hair more. */
export function amplification(attempts: number, demand: number): number | null {
  return quotient(attempts, Math.round(demand * 1000) / 1000);
}
