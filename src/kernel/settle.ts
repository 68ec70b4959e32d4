/**
 * Shows V8, before a run starts, that an object's numbers will change and which will be fractions. It would otherwise
 * take them for constant small integers, and throw away the compiled engine each time that one proved it wrong.
 */
export function settleFields(object: object, fractional: readonly string[] = []): void {
  const fields = object as Record<string, unknown>;
  for (const [name, value] of Object.entries(fields)) {
    if (typeof value !== "number") continue;
    fields[name] = fractional.includes(name) ? 0.5 : value === 0 ? 1 : 0;
    fields[name] = value;
  }
}
