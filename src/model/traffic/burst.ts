import { defineTraffic, sendArrivals } from "./source.js";

export const burstTraffic = defineTraffic({
  kind: "burst",
  options: (f) => ({
    count: f.required(f.count(), "How many operations."),
    at: f.defaulted(f.duration, "0s", "When they start."),
    over: f.defaulted(f.duration, "0s", "Spreads them evenly over this long."),
  }),
  load: ({ count, at, over }, durationUs) => ({
    total: at < durationUs ? count * Math.min(1, (durationUs - at) / over) : 0,
    peakRate: 0,
    herd: count,
    streams: count > 0 ? [{ fromUs: at, untilUs: at + over }] : [],
  }),
  create({ count, at, over }, context) {
    let sent = 0;
    sendArrivals(context, "in turn", Infinity, (timesUs) => {
      for (let i = 0; i < timesUs.length; i++) timesUs[i] = sent < count ? at + (sent++ * over) / count : Infinity;
    });
  },
});
