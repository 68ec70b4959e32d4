import { formatLocation } from "../../input/error.js";
import type { ExplainedPreset, Explanation, PolicyFinding } from "../../study/explain/explanation.js";
import { plural } from "../format.js";
import { labelled, safeText, sections, type Terminal, wrap } from "../terminal/text.js";
import { footnote, heading, renderVerdict } from "../terminal/verdict.js";
import { byWorstCase, renderLoads } from "./loads.js";
import { renderTree } from "./tree.js";
import { formatTimes } from "./words.js";

function headline({ loads, findings }: Explanation): string {
  const [worst] = byWorstCase(loads);
  const found = findings.length > 0 ? `${plural(findings.length, "finding")}.` : "No findings.";
  if (!worst || worst.worstCaseAmplification === 1) return `Nothing multiplies the load on any service. ${found}`;
  const { service, worstCaseAmplification, withoutResubmission } = worst;
  if (worstCaseAmplification < Infinity) {
    return `At worst, ${service} gets ${formatTimes(worstCaseAmplification)} its normal load. ${found}`;
  }
  if (worst.worstCaseAttempts < Infinity)
    return `${service} gets load only when the cache in front of it is emptied. ${found}`;
  if (withoutResubmission.amplification === Infinity) return `Nothing bounds the attempts at ${service}. ${found}`;
  const once = formatTimes(withoutResubmission.amplification);
  return `At worst, ${service} gets ${once} its normal load, and without bound as users resubmit. ${found}`;
}

function renderFinding(finding: PolicyFinding, { colors, columns }: Terminal): string {
  return [
    `${colors.bold(safeText(formatLocation(finding)))} ${colors.yellow(finding.rule)}`,
    colors.dim(`  ${safeText(finding.path.join("."))}`),
    wrap(finding.message, columns, "  "),
    wrap(finding.fix, columns, `  ${colors.green("Fix:")} `),
  ].join("\n");
}

function renderPreset(preset: ExplainedPreset, terminal: Terminal): string {
  const { name, summary, version, source, evidence, notModelled, adapts } = preset;
  const checked = evidence === "measured" ? "checked against the real software" : "read from the source, not measured";
  const facts = [
    { label: "version", text: version },
    { label: "source", text: `${source} (${checked})` },
    ...(adapts ? [{ label: "adapts", text: adapts }] : []),
    ...notModelled.map((text, index) => ({ label: index === 0 ? "not modelled" : "", text })),
  ];
  return `${wrap(summary, terminal.columns, `${terminal.colors.bold(`preset ${name}`)}: `)}\n${labelled(facts, terminal)}`;
}

export function renderExplanation(explanation: Explanation, terminal: Terminal): string {
  const { scenario, loads, findings, callers, presets, caveats } = explanation;
  const tone = findings.length > 0 ? "mixed" : "good";
  return sections([
    heading(scenario.label, ["worked out without simulating"], terminal),
    renderVerdict({ tone, headline: headline(explanation), findings: [] }, terminal),
    renderLoads(loads, terminal),
    ...findings.map((finding) => renderFinding(finding, terminal)),
    renderTree(callers, terminal),
    ...presets.map((preset) => renderPreset(preset, terminal)),
    footnote(caveats, terminal),
  ]);
}
