import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { types } from "node:util";
import { isMapping } from "../fields/structure.js";
import { formatLocation, type Location } from "../input/error.js";
import { RunRefused } from "../kernel/problem.js";
import type { Strategies } from "../policy/strategies.js";
import type { Gate, Strategy, TripRule } from "../policy/strategy.js";

export type AnyStrategy = Strategy<unknown, unknown>;
type Method = (a?: unknown, b?: unknown, c?: unknown) => unknown;
type MethodName = keyof Gate | Exclude<keyof TripRule, "sample">;

/** What each method has to return, where that matters. A missing `return` would otherwise read as a quiet "no". */
const RESULTS: Readonly<Record<MethodName, "boolean" | "number" | null>> = {
  callStarted: null,
  delayUs: "number",
  allowsAttempt: "boolean",
  attemptSent: null,
  attemptEnded: null,
  allowsRetry: "boolean",
  retryGranted: null,
  retryEnded: null,
  trips: "boolean",
  reset: null,
  reopens: "boolean",
};

export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split("\n")[0];
}

/** The line of the plug-in that threw, where the stack names one. */
export function whereThrown(error: unknown, file: string): Location {
  const frames = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  const frame = frames.find((each) =>
    [resolve(file), pathToFileURL(file).href].some((name) => each.includes(`${name}:`)),
  );
  const [, line, column] = /:(\d+)(?::(\d+))?\)?$/.exec(frame ?? "") ?? [];
  return line ? { file, line: Number(line), column: column ? Number(column) : undefined } : { file };
}

/** What `create` has to return, if `product` is not that. */
function owedProduct(family: keyof Strategies, product: unknown): string | undefined {
  const has = (method: string): boolean => isMapping(product) && typeof product[method] === "function";
  if (family === "breakers") return has("trips") && has("reset") ? undefined : "an object with trips() and reset()";
  if (family !== "budgets" && family !== "throttles") return typeof product === "function" ? undefined : "a function";
  const methods = ["allowsRetry", "allowsAttempt", "delayUs"];
  return methods.some(has) ? undefined : `an object with at least one of ${methods.join("(), ")}()`;
}

/** Turns a plug-in's mistakes into RunRefused: they are the user's to mend, and no bug of the simulator. */
export function guarded(family: keyof Strategies, strategy: AnyStrategy, file: string): AnyStrategy {
  function refusal(what: string, error?: unknown): RunRefused {
    return new RunRefused([], `the kind "${strategy.kind}" (${formatLocation(whereThrown(error, file))}) ${what}`);
  }

  function guard(name: string, method: Method, owner: unknown, owed: "boolean" | "number" | null): Method {
    if (types.isAsyncFunction(method)) throw refusal(`has an async ${name}, and a simulation cannot wait`);
    return (a, b, c) => {
      let result: unknown;
      try {
        result = method.call(owner, a, b, c);
      } catch (error) {
        throw error instanceof RunRefused ? error : refusal(`threw in ${name}: ${messageOf(error)}`, error);
      }
      if (
        owed === null ||
        (owed === "boolean" ? typeof result === owed : typeof result === owed && (result as number) >= 0)
      )
        return result;
      throw refusal(
        `gave ${String(result)} from ${name}; it must be ${owed === "number" ? "0 or more microseconds" : "true or false"}`,
      );
    };
  }

  function create(options: unknown, context: unknown): unknown {
    const product = guard("create()", strategy.create as Method, strategy, null)(options, context);
    const owed = owedProduct(family, product);
    if (owed) throw refusal(`must return ${owed} from create()`);
    if (!isMapping(product)) return guard("wait function", product as Method, undefined, "number");
    const methods = Object.entries(RESULTS)
      .filter(([name]) => typeof product[name] === "function")
      .map(([name, result]) => [name, guard(`${name}()`, product[name] as Method, product, result)]);
    return { sample: product.sample, ...Object.fromEntries(methods) };
  }

  const listProblems: Method = (options) =>
    Array.from(strategy.problems?.(options as never) ?? [], ({ path = [], message }) => ({ path: [...path], message }));
  return {
    kind: strategy.kind,
    options: (fields) => strategy.options?.(fields) ?? {},
    problems: guard("problems()", listProblems, undefined, null) as AnyStrategy["problems"],
    create,
  };
}
