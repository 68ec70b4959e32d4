import type { Step, Story, Trace } from "../../study/trace/story.js";
import { safeText } from "../format.js";
import { placeOf, titleOf } from "./words.js";

interface Slice {
  readonly step: Step;
  readonly fromUs: number;
  readonly untilUs: number;
}

/** Slices that nest, and so can share a track. The first holds the others. */
interface Stack {
  readonly owner: string;
  readonly slices: Slice[];
  /** The slice that it came from, on another track. */
  readonly cause?: { readonly stack: Stack; readonly slice: Slice };
  track: number;
}

/** The format needs a track's slices to nest. A step that overlaps a sibling or outlasts its parent starts a stack. */
function stacksOf({ root }: Story, runEnd: number): Stack[] {
  const stacks: Stack[] = [];
  const sliceOf = (step: Step): Slice => ({
    step,
    fromUs: Math.round(step.from * 1e6),
    untilUs: Math.round((step.until ?? runEnd) * 1e6),
  });
  function place(slice: Slice, stack: Stack): void {
    if (stack.slices.push(slice) === 1) stacks.push(stack);
    let freeFromUs = slice.fromUs;
    for (const inner of slice.step.steps.map(sliceOf)) {
      const isRequest = inner.step.kind === "request";
      const nests = !isRequest && inner.fromUs >= freeFromUs && inner.untilUs <= slice.untilUs;
      if (nests) freeFromUs = inner.untilUs;
      const owner = isRequest ? placeOf(inner.step) : stack.owner;
      place(inner, nests ? stack : { owner, slices: [], cause: { stack, slice }, track: 0 });
    }
  }
  place(sliceOf(root), { owner: `${root.kind} of ${root.name}`, slices: [], track: 0 });
  return stacks;
}

/** Gives each stack the first of its owner's tracks that is free, and returns the tracks' owners. */
function assignTracks(stacks: readonly Stack[]): string[] {
  const owners: string[] = [];
  const tracksByOwner = new Map<string, { track: number; freeFromUs: number }[]>();
  for (const stack of stacks.toSorted((a, b) => a.slices[0].fromUs - b.slices[0].fromUs)) {
    const [{ fromUs, untilUs }] = stack.slices;
    const tracks = tracksByOwner.get(stack.owner) ?? [];
    tracksByOwner.set(stack.owner, tracks);
    let free = tracks.find(({ freeFromUs }) => freeFromUs <= fromUs);
    if (!free) {
      free = { track: owners.push(stack.owner), freeFromUs: 0 };
      tracks.push(free);
    }
    [stack.track, free.freeFromUs] = [free.track, untilUs];
  }
  return owners;
}

function labelOf(step: Step): string {
  const { kind, number, outcome, reason } = step;
  if (kind === "refusal") return `attempt ${number} not sent: ${reason}`;
  const named = kind === "call" || kind === "request" ? ` ${placeOf(step)}` : "";
  const numbered = kind === "attempt" || kind === "delivery" ? ` ${number}` : "";
  return `${kind}${named}${numbered}${outcome ? `: ${outcome}` : ""}`;
}

function sliceEvent({ step, fromUs, untilUs }: Slice): object {
  const { kind, from: _, until, steps: __, ...args } = step;
  const timing = untilUs > fromUs ? { ph: "X", dur: untilUs - fromUs } : { ph: "i", s: "t" };
  const name = safeText(labelOf(step));
  return { name, cat: kind, ts: fromUs, ...timing, args: until === null ? { ...args, unfinished: true } : args };
}

/** A Chrome trace, in the JSON that Perfetto opens: a process for each story, with tracks for callers and services. */
export function chromeTrace({ stories, until, name, seed, release }: Trace): string {
  const events: object[] = [];
  for (const [index, story] of stories.entries()) {
    const pid = index + 1;
    // Perfetto takes a thread id to name one thread in the whole trace.
    const tidOf = (track: number): number => pid * 100_000 + track;
    const stacks = stacksOf(story, until);
    events.push({ name: "process_name", ph: "M", pid, args: { name: titleOf(story) } });
    for (const [place, owner] of assignTracks(stacks).entries()) {
      events.push({ name: "thread_name", ph: "M", pid, tid: tidOf(place + 1), args: { name: safeText(owner) } });
    }
    for (const { slices, track, cause } of stacks) {
      for (const slice of slices) events.push({ ...sliceEvent(slice), pid, tid: tidOf(track) });
      const [{ step, fromUs, untilUs }] = slices;
      if (step.kind !== "request" || !cause || untilUs === fromUs || cause.slice.untilUs === cause.slice.fromUs)
        continue;
      const arrow = { name: "sent", cat: "network", id: events.length, pid };
      events.push({ ...arrow, ph: "s", ts: cause.slice.fromUs, tid: tidOf(cause.stack.track) });
      events.push({ ...arrow, ph: "f", bp: "e", ts: fromUs, tid: tidOf(track) });
    }
  }
  const about = JSON.stringify({ scenario: name, seed, release });
  const lines = events.map((event) => JSON.stringify(event));
  return `{"traceEvents":[\n${lines.join(",\n")}\n],"displayTimeUnit":"ms","otherData":${about}}\n`;
}
