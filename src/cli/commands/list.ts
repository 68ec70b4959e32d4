import { oneOf } from "../../fields/values.js";
import { inlineYaml } from "../../input/yaml.js";
import { labelled, safeText, sections, type Terminal, wrap } from "../../report/terminal/text.js";
import { footnote } from "../../report/terminal/verdict.js";
import { readOption } from "../../run/options.js";
import { stamp } from "../../run/result.js";
import type { Action } from "../command.js";
import { type Item, TOPICS } from "../list-topics.js";

type Topic = keyof typeof TOPICS;

function briefly(topic: string, items: readonly Item[], terminal: Terminal): string {
  const rows = items.map(({ name, summary }) => ({ label: name, text: summary }));
  return `${terminal.colors.cyan(topic)}\n${labelled(rows, terminal)}`;
}

function inFull({ name, summary, details }: Item, terminal: Terminal): string {
  const rows = Object.entries(details).flatMap(([label, value]) => {
    const words = typeof value === "string" || Array.isArray(value);
    const text = words ? [value].flat().join(", ").replaceAll(".,", ".") : inlineYaml(value);
    return text ? [{ label, text }] : [];
  });
  const top = `${terminal.colors.cyan(safeText(name))}\n${wrap(summary, terminal.columns, "  ")}`;
  return rows.length > 0 ? `${top}\n${labelled(rows, terminal)}` : top;
}

export const listCommand: Action = async ([given], _options, session) => {
  const all = Object.keys(TOPICS) as Topic[];
  const asked = readOption("list", oneOf(all), given);
  const topics = asked ? [asked] : all.filter((topic) => topic !== "metrics");
  const lists = topics.map((topic) => [topic, TOPICS[topic](session.plugins)] as const);
  await session.publish({
    result: { ...stamp("list"), ...Object.fromEntries(lists) },
    scenarios: [],
    text: (terminal) =>
      sections(
        asked
          ? lists[0][1].map((item) => inFull(item, terminal))
          : [
              ...lists.map(([topic, items]) => briefly(topic, items, terminal)),
              footnote(
                ["Name a topic to see it in full: retrystorm list presets, or retrystorm list metrics."],
                terminal,
              ),
            ],
      ),
  });
};
