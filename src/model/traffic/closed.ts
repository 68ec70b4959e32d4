import { meanUs, time } from "../../fields/time.js";
import { wholeUs } from "../../kernel/sampler.js";
import { SECOND } from "../../kernel/time.js";
import { defineTraffic, fromAndUntil, untilBeforeFrom } from "./source.js";

/** Each user waits for the answer, thinks, and asks again. They start at a random point in a first thought. */
export const closedTraffic = defineTraffic({
  kind: "closed",
  options: (f) => ({
    users: f.required(f.count(0, 10_000_000), "How many users."),
    think: f.defaulted(time, "0s", "The pause between an answer and the same user's next operation."),
    ...fromAndUntil,
  }),
  problems: untilBeforeFrom,
  load: ({ users, think, from, until }) => ({
    total: 0,
    peakRate: users > 0 ? (users * SECOND) / meanUs(think) : 0,
    herd: users,
    streams: users > 0 ? [{ fromUs: from, untilUs: until }] : [],
  }),
  create({ users, think, from, until }, { world, path, sink }) {
    const { queue } = world;
    const thinking = world.sampler(think, [...path, "think"]);
    const random = world.random(path);
    const loop = sink.onUserLeft((instance) => queue.after(thinking.nextUs(), asks, instance));
    const asks: number = queue.on(path, (instance) => queue.nowUs < until && sink.arrive(instance, loop));
    for (let user = 0; user < users; user++) {
      queue.after(from + wholeUs(thinking.nextExactUs() * random()), asks, user % sink.instances);
    }
  },
});
