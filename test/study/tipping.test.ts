import { expect, test } from "vitest";
import { simulate, tipping, tippingVerdict } from "../../src/index.js";
import { chanceInterval } from "../../src/study/chance.js";
import { flaky, outage } from "../support/small-scenarios.js";
import { ATTEMPTS, RATE, storm } from "./support.js";

test.each([2, 4])("after a long fault, one service tips at capacity ÷ %i attempts", async (attempts) => {
  const result = await tipping(storm({ [ATTEMPTS]: attempts }), { vary: RATE, from: "10/s", to: "90/s", seeds: 8 });
  const [low, high] = result.bracket;
  const theory = 100 / attempts;
  expect(low).toBeGreaterThan(theory * 0.94);
  expect(low).toBeLessThanOrEqual(theory);
  expect(high).toBeGreaterThanOrEqual(theory * 0.99);
  expect(high).toBeLessThan(theory * 1.08);
  expect(result).toMatchObject({ failsWhen: "higher", today: { value: 20, chance: 1 } });
  expect(result.headroom.amount).toBeCloseTo(low - 20);
  expect(result.headroom.share).toBeCloseTo(low / 20 - 1);

  // Judged on the scenario's own 90 s, the safe end would pass for a collapse.
  const short = await simulate(storm({ [ATTEMPTS]: attempts, [RATE]: `${low}/s` }), { seeds: 8 });
  expect(short.endings.recovered).toBeLessThan(4);
  expect(result.probes.find(({ value }) => value === low).slowDrains).toBeGreaterThan(4);
});

test("a fleet tips downwards, at whole numbers, and today may be past the edge", async () => {
  // 4 attempts × 45/s need 180/s, which is 3.6 workers.
  const result = await tipping(storm({ [RATE]: "45/s" }), {
    vary: "services.server.workers",
    from: 1,
    to: 20,
    seeds: 6,
  });
  expect(result).toMatchObject({
    bracket: [3, 4],
    failsWhen: "lower",
    headroom: { amount: -2 },
    today: { side: "fails" },
  });
  expect(tippingVerdict(result).findings[0].text).toMatch(/must rise by 2/);
});

test("a range that is safe throughout is bad news if today's value fails outside it", async () => {
  const result = await tipping(storm({ [RATE]: "80/s" }), { vary: RATE, from: "5/s", to: "10/s", seeds: 2 });
  expect(result.finding).toBe("always-holds");
  expect(tippingVerdict(result)).toMatchObject({
    tone: "bad",
    headline: expect.stringContaining("There is one between 10/s and 80/s"),
  });
});

test("a goal's edge is given in seconds, even for a fault that outlasts the run", async () => {
  const goals = ["effectiveDowntime <= 50s"];
  const { bracket } = await tipping(outage(), { vary: "faults.0.for", from: "1s", to: "2m", goals, seeds: 2 });
  expect(bracket[0]).toBeGreaterThan(48.5);
  expect(bracket[0]).toBeLessThan(50.2);
  expect(bracket[1]).toBeGreaterThan(50);
  expect(bracket[1]).toBeLessThan(52);
});

test("the bracket spans the values at which chance decides", async () => {
  // Three attempts give 90% success where p³ = 0.1.
  const options = {
    vary: "services.server.errorRate",
    from: "10%",
    to: "90%",
    goals: ["successRate >= 90%"],
    precision: "0.5%",
  };
  const result = await tipping(flaky(), { ...options, jobs: 1 });
  expect(result.bracket[0]).toBeLessThan(Math.cbrt(0.1));
  expect(result.bracket[1]).toBeGreaterThan(Math.cbrt(0.1));
  expect(result.bracket[1] - result.bracket[0]).toBeLessThan(0.05);
  expect(result.probes.some(({ side, chance }) => side === "unsure" && chance > 0 && chance < 1)).toBe(true);
  expect(await tipping(flaky(), { ...options, jobs: 2 })).toEqual(result);
});

test("says so when the range holds no tipping point", async () => {
  const safe = await tipping(storm(), { vary: RATE, from: "5/s", to: "15/s", seeds: 3 });
  expect(safe).toMatchObject({ finding: "always-holds", bracket: null, headroom: null });
  expect(tippingVerdict(safe).headline).toMatch(/^No tipping point from 5\/s to 15\/s/);
  const lost = await tipping(storm(), { vary: RATE, from: "40/s", to: "60/s", seeds: 3 });
  expect(lost).toMatchObject({ finding: "never-holds", bracket: null });
});

test("finds a safe island between two failing ends", async () => {
  const goals = ["successRate >= 80%", "amplification <= 1.96"];
  const result = await tipping(flaky({ duration: "200s" }), { vary: ATTEMPTS, from: 1, to: 9, goals, seeds: 2 });
  expect(result.bracket).toEqual([2, 3]);
  expect(result.notes[0]).toMatch(/more than once/);
});

test.each([
  [{ vary: "services.db.workers", from: 1, to: 2 }, /unknown service/],
  [{ vary: RATE, from: "9/s", to: "9/s" }, /range is empty/],
  [{ vary: RATE, from: "1s", to: "9s" }, /not a rate/],
  [{ vary: RATE, from: "1/s", to: "9/s", goals: ["uptime > 1"] }, /unknown metric/],
])("%j is refused", (options, message) => expect(tipping(storm(), options)).rejects.toThrow(message));

test("each end of Wilson's interval lies 1.96 of its own standard errors from what was seen", () => {
  for (const end of chanceInterval(7, 20)) {
    expect(Math.abs(7 / 20 - end) / Math.sqrt((end * (1 - end)) / 20)).toBeCloseTo(1.96, 3);
  }
  expect(chanceInterval(0, 20)).toEqual([0, expect.closeTo(1.96 ** 2 / (20 + 1.96 ** 2), 4)]);
});
