import { type Field, mapping, optional, scalar, type ValuesOf } from "../../fields/structure.js";
import { parseNumber, UnitError } from "../../fields/units.js";

const money: Field<number> = scalar({ type: ["number", "string"], minimum: 0 }, "a price such as 0.20", (input) => {
  const text = String(input).replace(/^\s*[$€£]\s*/, "");
  if (/^\d+,\d{3}$/.test(text)) throw new UnitError(`"${input}" is ambiguous; write it with no comma`);
  return parseNumber(text);
});

const date: Field<string> = scalar({ type: "string", format: "date" }, "a date such as 2026-10-15", (input) => {
  if (/^\d{4}-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?$/.test(String(input))) return String(input);
  throw new UnitError(`"${input}" is not a date; write it like 2026-10-15`);
});

export const priceKeys = {
  perAttempt: optional(money, "The price of each attempt."),
  perMillionAttempts: optional(money, "The price of a million attempts."),
  perSecond: optional(money, "The price of holding a worker for a second."),
  perGbSecond: optional(money, "The price of holding a worker for a second, for each GB of billing.memory."),
  perGbLogged: optional(money, "The price of a GB of logs."),
  perGbSent: optional(money, "The price of a GB of billing.sent."),
};

const priceSetKeys = { ...priceKeys, asOf: optional(date, "When these prices were looked up.") };
export type PriceSet = ValuesOf<typeof priceSetKeys>;
export const priceSetField: Field<PriceSet> = mapping(priceSetKeys);

/**
 * AWS list prices in US dollars: us-east-1, on demand, first volume tier, no free tier. They come from third-party
 * copies of the AWS Price List; the egress figure's source gave no date.
 */
const BUILT_IN_PRICES: Readonly<Record<string, PriceSet>> = {
  lambda: { asOf: "2026-10-15", perMillionAttempts: 0.2, perGbSecond: 0.0000166667 },
  "lambda-arm": { asOf: "2026-10-15", perMillionAttempts: 0.2, perGbSecond: 0.0000133334 },
  "api-gateway-http": { asOf: "2026-10-15", perMillionAttempts: 1 },
  "api-gateway-rest": { asOf: "2026-10-02", perMillionAttempts: 3.5 },
  "cloudwatch-logs": { asOf: "2026-10-15", perGbLogged: 0.5 },
  "dynamodb-write": { asOf: "2026-10-15", perMillionAttempts: 0.625 },
  "dynamodb-read": { asOf: "2026-10-15", perMillionAttempts: 0.125 },
  egress: { perGbSent: 0.09 },
};

/** The built-in sets with a scenario's own laid over them. An edited set loses the built-in date. */
export function priceSets(own: Readonly<Record<string, PriceSet>> = {}): Record<string, PriceSet> {
  const sets = { ...BUILT_IN_PRICES };
  for (const [name, edits] of Object.entries(own)) {
    const { asOf: _, perMillionAttempts, ...kept } = sets[name] ?? {};
    // The two keys are one price in two units, so editing either replaces it.
    const replaced = edits.perAttempt !== undefined || perMillionAttempts === undefined;
    sets[name] = { ...kept, ...(replaced ? {} : { perMillionAttempts }), ...edits };
  }
  return sets;
}
