import type { Random } from "./random.js";

// Marsaglia and Tsang's ziggurat: the curve is covered by 256 strips of equal area, and nearly every draw lands in the
// part of its strip that lies wholly under the curve, where it needs no logarithm.
const STRIPS = 256;
const TAIL_START = 7.69711747013105;
const STRIP_AREA = 0.003949659822581557;

/** Strip i is `widths[i]` wide and wholly under the curve up to `widths[i + 1]`. The first stands for the tail too. */
const widths = new Float64Array(STRIPS + 1);
widths[0] = STRIP_AREA / Math.exp(-TAIL_START);
widths[1] = TAIL_START;
for (let i = 2; i < STRIPS; i++) widths[i] = -Math.log(STRIP_AREA / widths[i - 1] + Math.exp(-widths[i - 1]));

export function fillExponential(batch: Float64Array, mean: number, random: Random): void {
  for (let i = 0; i < batch.length; ) {
    const draw = random() * STRIPS;
    const strip = draw | 0;
    let x = (draw - strip) * widths[strip];
    if (x >= widths[strip + 1]) {
      if (strip === 0) x = TAIL_START - Math.log(1 - random());
      else {
        const bottom = Math.exp(-widths[strip]);
        if (bottom + random() * (Math.exp(-widths[strip + 1]) - bottom) >= Math.exp(-x)) continue;
      }
    }
    batch[i++] = x * mean;
  }
}
