import { CANCELLED, OK } from "../../fields/status.js";
import { defaulted, mapping, optional, required } from "../../fields/structure.js";
import { count, positiveRate, size } from "../../fields/values.js";
import { TokenBuckets } from "../../policy/token-buckets.js";
import { reachedService, statusOf } from "../engine/outcome.js";
import type { Service } from "../engine/service.js";
import type { World } from "../engine/world.js";
import { trackPeakRate } from "../observe/peak-rate.js";
import { type ByCause, causeOf } from "./cause.js";

export const logsField = mapping({
  linesPerAttempt: defaulted(count(0, 10_000), 1, "Lines for each request that it answers."),
  linesPerFailure: defaulted(count(0, 10_000), 0, "Further lines when the answer is a failure."),
  lineSize: defaulted(size, "500B", "The size of a line."),
});

export const logPipelineField = mapping({
  capacity: required(positiveRate, "Lines that it takes in a second."),
  buffer: optional(count(1), "Lines that can wait; one second's worth if left out. More are dropped."),
});

/** Where all services' logs go. */
class LogPipeline {
  private lines = 0;
  private bytes = 0;
  private dropped = 0;
  /** The room left in the buffer. */
  private readonly room: TokenBuckets | undefined;

  constructor(world: World) {
    const spec = world.scenario.logPipeline;
    this.room = spec
      ? new TokenBuckets(1, spec.buffer ?? Math.max(1, spec.capacity), spec.capacity, world.queue)
      : undefined;
    const peakRate = trackPeakRate(world, "logs.peakRate", () => this.lines);
    world.series.rate("logs.lines", () => this.lines);
    world.series.rate("logs.droppedLines", () => this.dropped);
    world.reporters.push(({ metrics }) => {
      metrics["logs.lines"] = this.lines;
      metrics["logs.bytes"] = this.bytes;
      metrics["logs.peakRate"] = peakRate();
      metrics["logs.droppedLines"] = this.dropped;
    });
  }

  /** Returns how many of the lines were kept. */
  write(lines: number, lineBytes: number): number {
    const kept = this.room ? this.room.takeUpTo(0, lines) : lines;
    this.lines += lines;
    this.bytes += lines * lineBytes;
    this.dropped += lines - kept;
    return kept;
  }
}

export class ServiceLogs {
  /** Dropped lines are not billed. */
  readonly keptBytes: ByCause = new Float64Array(2);

  constructor(service: Service) {
    const { world } = service;
    const { linesPerAttempt, linesPerFailure, lineSize } = service.spec.logs as NonNullable<Service["spec"]["logs"]>;
    const pipeline = world.part(LogPipeline);
    const log = (request: number, _instance: number, outcome: number): void => {
      if (!reachedService(outcome)) return;
      const failed = statusOf(outcome) !== OK && outcome !== CANCELLED;
      const kept = pipeline.write(linesPerAttempt + (failed ? linesPerFailure : 0), lineSize);
      this.keptBytes[causeOf(world, request)] += kept * lineSize;
    };
    service.finished.push(log);
    service.turnedAway.push(log);
  }
}

export function installLogs(service: Service): void {
  if (service.spec.logs) service.part(ServiceLogs);
}
