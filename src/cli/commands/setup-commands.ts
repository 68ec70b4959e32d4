import type { Command } from "commander";
import { addCommand, collect } from "../command.js";

export function addSetupCommands(program: Command): void {
  addCommand(program, {
    name: "import",
    summary: "turn Istio, Envoy, Linkerd, Gateway API, gRPC or Resilience4j config into a scenario",
    argument: ["<files...>", "YAML or JSON files, read together"],
    examples: [
      "import virtual-service.yaml destination-rule.yaml",
      "import application.yml --route payments --out payments.yaml",
    ],
    load: async () => (await import("./import.js")).importCommand,
  })
    .option("--route <name>", "keep only this route (repeatable)", collect)
    .option("--out <file>", "write the scenario to a new file; an existing one is never replaced");

  addCommand(program, {
    name: "init",
    summary: "write a commented scenario to start from",
    argument: ["[file]", "a file that does not exist yet (default: scenario.yaml)"],
    examples: ["init", "init checkout.yaml"],
    load: async () => (await import("./init.js")).initCommand,
  });

  addCommand(program, {
    name: "list",
    summary: "show the bundled scenarios, presets, strategies and prices",
    argument: ["[topic]", "one in full: scenarios, presets, strategies, prices or metrics"],
    shared: ["plugin", "json"],
    examples: ["list", "list presets", "list strategies --plugin my-backoff.mjs"],
    load: async () => (await import("./list.js")).listCommand,
  });

  addCommand(program, {
    name: "schema",
    summary: "print the JSON Schema of scenarios, for editors",
    shared: ["plugin"],
    examples: ["schema > retrystorm.schema.json"],
    load: async () => (await import("./schema.js")).schemaCommand,
  });
}
