import type { Command } from "commander";
import { addCommand, collect, SCENARIO_ARGUMENT, SIMULATION_OPTIONS } from "../command.js";

const RATE = "clients.app.traffic.0.rate";

export const SHARD_OPTION = ["--shard <k/n>", "run one part of n, and print it as JSON for merge"] as const;

/** For check, and for the merge of a check's shards. */
export function addBaselineOptions(command: Command): Command {
  return command
    .option("--baseline <file>", "also fail if a metric is worse than in this saved check")
    .option("--tolerance <share>", "how much worse than the baseline a metric may get (default: 5%)")
    .option("--save-baseline <file>", "save this check for later ones to be held to");
}

export function addStudyCommands(program: Command): void {
  addCommand(program, {
    name: "sweep",
    summary: "run every combination of some values, or rank the guessed inputs",
    argument: SCENARIO_ARGUMENT,
    shared: SIMULATION_OPTIONS,
    defaultSeeds: 5,
    examples: [
      `sweep checkout.yaml --vary ${RATE}=100/s..1000/s:100/s`,
      "sweep payment-outage --vary 'clients.*.calls.*.retry.attempts=1..6' --vary services.payments.recovery.setback=0ms,1ms,2ms",
      "sweep checkout.yaml --vary services.db.workers=1..1000:log=20 --csv workers.csv",
      "sweep payment-outage --sensitivity",
    ],
    load: async () => (await import("./sweep.js")).sweepCommand,
  })
    .option(
      "--vary <path=values>",
      "a list A,B,C or a range A..B, A..B:STEP, A..B:count=N or A..B:log=N (repeatable)",
      collect,
    )
    .option("--sensitivity", "move each guessed input, or each --vary PATH, down and up")
    .option("--by <share>", "how far --sensitivity moves them (default: 25%)")
    .option("--metric <name>", "a metric to keep; the first is charted (repeatable)", collect)
    .option("--goal <expectation>", "judge each point by this in place of the expect lines (repeatable)", collect)
    .option("--resume-in <folder>", "where finished runs are kept until the sweep ends (default: the current folder)")
    .option(...SHARD_OPTION);

  addCommand(program, {
    name: "tipping",
    summary: "find the value at which the system stops recovering",
    argument: SCENARIO_ARGUMENT,
    shared: SIMULATION_OPTIONS,
    defaultSeeds: 20,
    examples: [
      `tipping checkout.yaml --vary ${RATE} --from 100/s --to 2000/s`,
      "tipping checkout.yaml --vary faults.0.for --from 1s --to 5m",
      "tipping checkout.yaml --vary services.db.instances --from 1 --to 50 --goal 'effectiveDowntime < 60s'",
    ],
    load: async () => (await import("./tipping.js")).tippingCommand,
  })
    .requiredOption("--vary <path>", "the setting to search along")
    .requiredOption("--from <value>", "the low end of the range")
    .requiredOption("--to <value>", "its high end")
    .option("--goal <expectation>", "find where this stops holding (repeatable; default: recovered == 1)", collect)
    .option("--precision <share>", "stop at steps of this share of the value (default: 2%)");

  addCommand(program, {
    name: "tune",
    summary: "search for a better retry policy, and print it as a variant",
    argument: SCENARIO_ARGUMENT,
    shared: SIMULATION_OPTIONS,
    defaultSeeds: 10,
    examples: [
      "tune payment-outage",
      "tune checkout.yaml --goal 'amplification <= 1.5' --goal 'successRate >= 99%'",
      "tune checkout.yaml --call services.api.calls.db",
    ],
    load: async () => (await import("./tune.js")).tuneCommand,
  })
    .option("--goal <expectation>", "what a policy must meet (repeatable; default: no loss of success)", collect)
    .option("--call <path>", "tune only this call (repeatable; default: all)", collect)
    .option("--policies <n>", "how many policies to try (default: 160)");

  addBaselineOptions(
    addCommand(program, {
      name: "merge",
      summary: "join the shards of a sweep or a check into one result",
      argument: ["<shards...>", "the files that --shard printed, in any order"],
      shared: ["json"],
      examples: ["merge shard-*.json --csv sweep.csv", "merge shard-*.json --baseline baseline.json"],
      load: async () => (await import("./merge.js")).mergeCommand,
    }),
  );
}
