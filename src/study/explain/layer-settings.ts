import { DEFAULT_CALLS, rateBreaker } from "../../policy/breaker/rate.js";
import type { Setting, Settings } from "./settings.js";

/** A rate breaker's window and sample have defaults that depend on each other, so its fields cannot fill them in. */
function breakerSettings(breaker: Setting = "none"): Setting {
  const given = breaker as Settings;
  if (given.kind !== rateBreaker.kind) return breaker;
  const { calls = DEFAULT_CALLS, minimumCalls = Math.min(DEFAULT_CALLS, calls as number) } = given;
  return { ...given, ...(given.window ? {} : { calls }), minimumCalls };
}

/** The main defences are named even where they are off, and keys that mean nothing at this layer are not. */
export function layerSettings(written: Settings, outermost: boolean): Settings {
  const { via: _, to: __, proxy, outlivesCaller, ...own } = written;
  const { attempts, on, backoff = "none", ...retry } = own.retry as Settings;
  return {
    ...own,
    retry: { attempts, on, backoff, ...retry },
    budget: own.budget ?? "none",
    breaker: breakerSettings(own.breaker),
    ...(own.route === "all" ? { join: own.join ?? "all" } : {}),
    ...(outermost ? {} : { proxy, outlivesCaller }),
  };
}
