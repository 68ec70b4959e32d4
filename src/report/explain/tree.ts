import type { ExplainedCall, ExplainedCaller } from "../../study/explain/explanation.js";
import { padEnd, safeText, shorten, type Terminal, widthOf, wrap } from "../terminal/text.js";
import { callFacts, type Fact } from "./call-facts.js";
import { inline, withPlainSpaces } from "./words.js";

/** A service that lies deeper starts a tree of its own, so that the text keeps its room. */
const DEEPEST = 4;
const LABEL_WIDTH = 9;
const NOUNS = { clients: "client", services: "service", queues: "queue" } as const;

/** Each service is drawn once, however many call it, so the tree grows with the scenario and not with its paths. */
export function renderTree(callers: readonly ExplainedCaller[], { columns, colors }: Terminal): string {
  const targets = new Map(callers.filter(({ section }) => section !== "clients").map((each) => [each.name, each]));
  const drawn = new Set<ExplainedCaller>();
  const postponed: ExplainedCaller[] = [];
  const lines: string[] = [];

  function addFacts(rail: string, facts: readonly Fact[]): void {
    for (const { label, text } of facts) {
      const lead = `${colors.dim(padEnd(shorten(safeText(label), 2 * LABEL_WIDTH), LABEL_WIDTH))}  `;
      const wrapped = withPlainSpaces(wrap(text, columns - widthOf(rail), lead));
      for (const line of wrapped.split("\n")) lines.push(colors.dim(rail) + line);
    }
  }

  function drawCaller(caller: ExplainedCaller, rail: string, depth: number, facts: readonly Fact[]): void {
    drawn.add(caller);
    const own = { label: NOUNS[caller.section], text: inline(caller.settings) };
    addFacts(rail + (caller.calls.length > 0 ? "│ " : "  "), [...facts, own]);
    for (const call of caller.calls) drawCall(call, rail, depth + 1, call === caller.calls.at(-1));
  }

  function drawCall(call: ExplainedCall, rail: string, depth: number, last: boolean): void {
    const target = targets.get(call.target) as ExplainedCaller;
    const tooDeep = depth > DEEPEST && target.calls.length > 0;
    const elsewhere = drawn.has(target) ? " (see above)" : tooDeep ? " (see below)" : "";
    const name = safeText(call.name === call.target ? call.name : `${call.name} → ${call.target}`);
    lines.push(colors.dim(rail + (last ? "└─" : "├─")) + colors.bold(name) + colors.dim(elsewhere));
    const [inner, facts] = [rail + (last ? "  " : "│ "), callFacts(call, target.section === "queues")];
    if (elsewhere) addFacts(`${inner}  `, facts);
    else drawCaller(target, inner, depth, facts);
    if (tooDeep) postponed.push(target);
  }

  const called = new Set(callers.flatMap(({ calls }) => calls.map(({ target }) => target)));
  for (const root of callers.filter(({ section, name }) => section === "clients" || !called.has(name))) {
    postponed.push(root);
    for (let caller = postponed.shift(); caller; caller = postponed.shift()) {
      if (drawn.has(caller)) continue;
      lines.push(`${lines.length > 0 ? "\n" : ""}${colors.bold(safeText(caller.name))}`);
      drawCaller(caller, "", 0, []);
    }
  }
  return lines.join("\n");
}
