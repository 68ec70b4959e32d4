import type { Story, Trace } from "../../study/trace/story.js";
import { plural } from "../format.js";
import { sections, type Terminal, wrap } from "../terminal/text.js";
import { footnote, heading } from "../terminal/verdict.js";
import type { Detail } from "./fold.js";
import { linesBelow } from "./lines.js";
import { endingOf, titleOf } from "./words.js";

const MOST_LINES = 60;
const DEEPEST_INDENT = 12;
/** Tried in turn, until a story fits. */
const DETAILS: readonly Detail[] = [
  { first: 6, last: 3, branchKinds: 4, opens: "all" },
  { first: 3, last: 2, branchKinds: 3, opens: "last" },
  { first: 1, last: 1, branchKinds: 1, opens: "last" },
];

function detailFor({ root }: Story): Detail {
  return DETAILS.find((detail) => [...linesBelow(root, detail)].length <= MOST_LINES) ?? DETAILS[DETAILS.length - 1];
}

function opening({ root, attempts }: Story): string {
  const start = `at ${Number(root.from.toFixed(3))} s`;
  if (root.kind === "message") {
    return `Put in ${root.name} ${start}: ${endingOf(root)}, with ${plural(attempts, "delivery", "deliveries")}.`;
  }
  const again = root.number === 1 ? "" : `, as the user's submission ${root.number}`;
  return `Started by ${root.name} ${start}${again}: ${endingOf(root)}, with ${plural(attempts, "attempt")}.`;
}

function renderStory(story: Story, terminal: Terminal): string {
  const { colors, columns } = terminal;
  const paints = { good: String, bad: colors.red, plain: colors.dim };
  const detail = detailFor(story);
  const lines = [...linesBelow(story.root, detail)];
  const first = lines.slice(0, MOST_LINES);
  const times = first.map(({ at }) => (at === null ? "" : `+${(at - story.root.from).toFixed(3)}`));
  const timeWidth = Math.max(...times.map(({ length }) => length));
  const shown = first.map(({ depth, text, tone }, index) => {
    const lead = `  ${times[index].padStart(timeWidth)}  ${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
    return paints[tone](wrap(text, columns, lead));
  });
  const notes = [
    detail.opens === "last" && "To keep it short, only each call's last attempt is shown from the inside.",
    lines.length > shown.length &&
      `Left out: ${plural(lines.length - shown.length, "more line")}. --trace-file has every step.`,
    story.truncated && "The story is too long to record whole: its later steps are missing.",
  ];
  const top = [colors.bold(wrap(titleOf(story), columns)), wrap(opening(story), columns)];
  return [...top, ...shown, footnote(notes, terminal)].join("\n").trimEnd();
}

export function renderTrace({ stories, seed }: Trace, terminal: Terminal): string {
  return sections([
    heading("trace", [`seed ${seed}`, "times in seconds from the start of each story"], terminal),
    stories.length === 0 && "No operation or message started, so there is no story to tell.",
    ...stories.map((story) => renderStory(story, terminal)),
  ]);
}
