import { isAbsolute, relative } from "node:path";
import { formatLocation } from "../../input/error.js";
import { inlineYaml } from "../../input/yaml.js";
import type { Written } from "../overlay.js";
import { CALLER_INSTANCES, CALLS_PER_SECOND, guessFault, guessService } from "./guesses.js";
import type { ImportedConfig } from "./read.js";
import { describeNote, type ImportedRoute, type ImportNote } from "./route.js";

const WIDTH = 120;
const GUESS = " # GUESS";
/** `proxy` is left out, since it means nothing on a call's outermost layer. */
const POLICY_KEYS = ["timeout", "deadline", "retry", "hedge", "budget", "breaker", "bulkhead", "ejection"];

function flow(value: unknown): string {
  return inlineYaml(value).replaceAll("[ ", "[").replaceAll(" ]", "]");
}

/** Nothing that could end a comment, or steer a terminal or an editor. */
function inert(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]+/gu, " ");
}

function comment(text: string, indent = ""): string[] {
  const lines = inert(text).match(new RegExp(String.raw`\S.{0,${WIDTH - indent.length - 5}}(?= |$)|\S+`, "gu")) ?? [];
  return lines.map((line, index) => `${indent}# ${index > 0 ? "  " : ""}${line}`);
}

function noteLines(notes: readonly ImportNote[], indent: string): string[] {
  const lines = new Set(notes.map((note) => `${note.kind.toUpperCase()} ${describeNote(note)}`));
  return [...lines].flatMap((line) => comment(line, indent));
}

/** Gives names that the format allows, each once. */
function namer(): (wanted: string) => string {
  const taken = new Set<string>();
  return (wanted) => {
    const plain = wanted.replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-").replace(/^-|-$/g, "");
    const short = [...plain].slice(0, 60).join("") || "service";
    const valid =
      /^\d+$/.test(short) || short in Object.prototype || short === "prototype" ? `service-${short}` : short;
    let name = valid;
    for (let number = 2; taken.has(name); number++) name = `${valid}-${number}`;
    taken.add(name);
    return name;
  };
}

function policyLines(policy: Written, indent: string): string[] {
  return POLICY_KEYS.filter((key) => key in policy).flatMap((key) => {
    const line = `${indent}${key}: ${flow(policy[key])}`;
    if (key !== "retry" && line.length <= WIDTH) return [line];
    const inner = Object.entries(policy[key] as Written).map(([name, value]) => {
      const reminder = name === "attempts" && value !== "unlimited" ? " # includes the first" : "";
      return `${indent}  ${name}: ${flow(value)}${reminder}`;
    });
    return [`${indent}${key}:`, ...inner];
  });
}

function clientLines(route: ImportedRoute, client: string, service: string, files: readonly string[]): string[] {
  const indent = " ".repeat(8);
  const { system, name, at, notes, policy } = route;
  const reference = `{ file: ${JSON.stringify(files.length === 1 ? files[0] : files)}, route: ${JSON.stringify(name)} }`;
  return [
    `  ${flow(client)}:`,
    `    instances: ${CALLER_INSTANCES}${GUESS}; each has its own budgets and breakers`,
    "    traffic:",
    `      - { kind: poisson, rate: ${CALLS_PER_SECOND}/s }${GUESS}`,
    "    calls:",
    ...comment(`${system}: ${name} (${formatLocation({ file: at.file, line: at.line })})`, "      "),
    `      ${flow(service)}:`,
    `${indent}# policyFrom: ${inert(reference)}`,
    ...policyLines(policy, indent),
    ...noteLines(notes, indent),
  ];
}

function groupByTarget(routes: readonly ImportedRoute[]): Map<string, Written[]> {
  const groups = new Map<string, Written[]>();
  for (const { target, policy } of routes) groups.set(target, [...(groups.get(target) ?? []), policy]);
  return groups;
}

/** A commented scenario with a client for each route. `directory` is where it will be kept. */
export function scenarioText({ routes, notes }: ImportedConfig, files: readonly string[], directory: string): string {
  const name = namer();
  const services = [...groupByTarget(routes)].map(([target, policies]) => ({ target, policies, name: name(target) }));
  const serviceNames = new Map(services.map((service) => [service.target, service.name]));
  const paths = files.map((file) => (isAbsolute(file) && directory === "." ? file : relative(directory, file)));
  const lines = [
    ...comment(`Imported from ${files.join(", ")}.`),
    "#",
    "# Each call's policy is from the files. Every value marked GUESS is not: replace those with your own figures before",
    "# you trust a result. To have a call follow its file, uncomment its policyFrom and delete the keys below that.",
    ...(notes.length > 0 ? ["#", ...noteLines(notes, "")] : []),
    "version: 1",
    "duration: 3m",
    "",
    "clients:",
    ...routes.flatMap((route) =>
      clientLines(route, name(`${route.name.slice(0, 50)}-callers`), serviceNames.get(route.target) as string, paths),
    ),
    "",
    "services:",
    ...services.flatMap((service) => [
      `  ${flow(service.name)}:`,
      ...Object.entries(guessService(service.policies)).map(([key, value]) => `    ${key}: ${flow(value)}${GUESS}`),
    ]),
    "",
    "faults:",
    "  # Each fails in a way that its callers retry, if they retry at all. Try other statuses, and kind: slowdown.",
    ...services.map((service) => `  - ${flow(guessFault(service.name, service.policies))}${GUESS}`),
    "",
    "expect:",
    "  - recovered == 1",
    "  # For a gate, add a limit just above today's figure, such as: incidentAmplification <= 3",
  ];
  return `${lines.join("\n")}\n`;
}
