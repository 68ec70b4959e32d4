import { installBilling } from "../accounts/billing.js";
import { installLogs } from "../accounts/logs.js";
import type { Service } from "../engine/service.js";
import { installAutoscale } from "./autoscale.js";
import { installContention } from "./contention.js";
import { installCrash } from "./crash.js";
import { errorCheck } from "./errors.js";
import { installRateLimit } from "./rate-limit.js";
import { installRejectionCost } from "./rejection-cost.js";
import { reportService } from "./report.js";
import { installShed } from "./shed.js";
import { installSideEffect } from "./side-effect.js";
import { installStaleWork } from "./stale-work.js";
import { installWarmup } from "./warmup.js";

function installErrorRate(service: Service): void {
  const { errorRate, errors } = service.spec;
  if (errorRate === 0) return;
  service.workChecks.push(errorCheck(service.world, [...service.path, "errorRate"], errorRate, errors, 0));
}

function installLatencyPerInFlight(service: Service): void {
  const eachUs = service.spec.latencyPerInFlight;
  if (eachUs > 0) service.workTimes.push((workUs, instance) => workUs + eachUs * service.busy[instance]);
}

/**
 * Each does nothing unless the service's spec asks for it. Screens are met in this order; the side effect's comes
 * last, because a request that passes it must run.
 */
export const SERVICE_FEATURES: readonly ((service: Service) => void)[] = [
  reportService,
  installRateLimit,
  installShed,
  installCrash,
  installStaleWork,
  installLatencyPerInFlight,
  installErrorRate,
  installContention,
  installRejectionCost,
  installWarmup,
  installAutoscale,
  installLogs,
  installBilling,
  installSideEffect,
];
