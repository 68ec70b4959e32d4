import { CANCELLED } from "../../fields/status.js";
import { SECOND } from "../../kernel/time.js";
import { compact } from "../../metrics/arithmetic.js";
import { stepFor } from "../../metrics/series.js";
import type { CallSite } from "../engine/call-site.js";
import type { Service } from "../engine/service.js";
import { REPEAT } from "../engine/tables.js";

const MOST_COLUMNS = 60;
const MOST_ROWS = 1000;
/** An instance's cells lie together. */
const [ATTEMPTS, RETRIES, ENDED, ELAPSED_US, CELLS] = [0, 1, 2, 3, 4];

/** Attempts, retries and latency by instance and time, so that one sick shard is not lost in the total. */
export class InstanceGridRecorder {
  private readonly service: Service;
  private readonly cells: Float64Array;

  constructor(service: Service) {
    const { world, instanceSlots } = service;
    const { duration, resolution } = world.scenario;
    this.service = service;
    this.cells = new Float64Array(instanceSlots * CELLS);
    const stepUs = stepFor(duration, resolution, MOST_COLUMNS);
    const instancesPerRow = Math.ceil(instanceSlots / MOST_ROWS);
    const rows = <Value>(): Value[][] => Array.from({ length: Math.ceil(instanceSlots / instancesPerRow) }, () => []);
    const grid = { attempts: rows<number>(), retries: rows<number>(), latency: rows<number | null>() };
    world.instanceGrids[service.name] = { stepSeconds: stepUs / SECOND, instancesPerRow, ...grid };

    let stepStartUs = 0;
    world.binEnded.push(() => {
      const lengthUs = world.queue.nowUs - stepStartUs;
      if (lengthUs < stepUs && world.queue.nowUs < duration) return;
      stepStartUs = world.queue.nowUs;
      for (let row = 0; row < grid.attempts.length; row++) {
        const cells = this.cells.subarray(row * instancesPerRow * CELLS, (row + 1) * instancesPerRow * CELLS);
        let [attempts, retries, latencyUs] = [0, 0, -1];
        for (let at = 0; at < cells.length; at += CELLS) {
          attempts = Math.max(attempts, cells[at + ATTEMPTS]);
          retries = Math.max(retries, cells[at + RETRIES]);
          if (cells[at + ENDED] > 0) latencyUs = Math.max(latencyUs, cells[at + ELAPSED_US] / cells[at + ENDED]);
        }
        grid.attempts[row].push(compact((attempts * SECOND) / lengthUs));
        grid.retries[row].push(compact((retries * SECOND) / lengthUs));
        grid.latency[row].push(latencyUs < 0 ? null : Math.round(latencyUs) / SECOND);
      }
      this.cells.fill(0);
    });
  }

  /** `site` sends straight to the service. */
  watch(site: CallSite): void {
    const { cells } = this;
    const { requests, queue } = this.service.world;
    site.sent.push((_, request) => {
      const at = requests.instance[request] * CELLS;
      cells[at + ATTEMPTS]++;
      cells[at + RETRIES] += requests.flags[request] & REPEAT;
    });
    site.settled.push((_, request, outcome) => {
      if (outcome === CANCELLED) return;
      const at = requests.instance[request] * CELLS;
      cells[at + ENDED]++;
      cells[at + ELAPSED_US] += queue.nowUs - requests.startedAtUs[request];
    });
  }
}
