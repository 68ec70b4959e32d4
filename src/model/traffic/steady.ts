import { required, type ValuesOf } from "../../fields/structure.js";
import { rate } from "../../fields/values.js";
import { fillExponential } from "../../kernel/exponential.js";
import { type Micros, SECOND } from "../../kernel/time.js";
import { defineTraffic, fromAndUntil, type Load, sendArrivals, untilBeforeFrom } from "./source.js";

const keys = { rate: required(rate, "Operations a second, over all instances."), ...fromAndUntil };

function load({ rate, from, until }: ValuesOf<typeof keys>, durationUs: Micros): Load {
  const total = (rate * Math.max(0, Math.min(until, durationUs) - from)) / SECOND;
  return { total, peakRate: rate, herd: 0, streams: rate > 0 ? [{ fromUs: from, untilUs: until }] : [] };
}

export const poissonTraffic = defineTraffic({
  kind: "poisson",
  options: () => keys,
  problems: untilBeforeFrom,
  load,
  create({ rate, from, until }, context) {
    if (rate === 0) return;
    const random = context.world.random(context.path);
    const meanGapUs = SECOND / rate;
    let lastUs = from;
    sendArrivals(context, "random", until, (timesUs) => {
      fillExponential(timesUs, meanGapUs, random);
      let atUs = lastUs;
      for (let i = 0; i < timesUs.length; i++) {
        atUs += timesUs[i];
        timesUs[i] = atUs;
      }
      lastUs = atUs;
    });
  },
});

export const evenTraffic = defineTraffic({
  kind: "even",
  options: () => keys,
  problems: untilBeforeFrom,
  load,
  create({ rate, from, until }, context) {
    if (rate === 0) return;
    let sent = 0;
    sendArrivals(context, "in turn", until, (timesUs) => {
      for (let i = 0; i < timesUs.length; i++) timesUs[i] = from + (sent++ * SECOND) / rate;
    });
  },
});
