import { InputError } from "../../input/error.js";
import { parseYamlDocuments } from "../../input/yaml.js";
import { renderComparison } from "../../report/terminal/compare.js";
import { compare } from "../../run/compare.js";
import { contendersOf } from "../../run/contenders.js";
import type { Action } from "../command.js";
import { loadAll } from "../load-all.js";

interface Options {
  readonly jitter?: string;
  readonly budget?: string | true;
  readonly breaker?: string | true;
}

function readDefence(option: string, given: string | true | undefined): unknown {
  if (typeof given !== "string") return given;
  const value = parseYamlDocuments(given, option)[0]?.value;
  if (!value) throw InputError.at(option, "give a kind, a mapping such as '{kind: …}', or nothing");
  return value;
}

function readJitters(given: string | undefined): string[] | undefined {
  const kinds = given?.split(/[\s,]+/).filter(Boolean);
  if (kinds?.length === 0) throw InputError.at("--jitter", "give kinds, such as none,equal,full,decorrelated");
  return kinds;
}

export const compareCommand: Action<Options> = async (files, { jitter, budget, breaker }, session) => {
  const contenders = contendersOf(loadAll(files, session), {
    jitter: readJitters(jitter),
    budget: readDefence("--budget", budget),
    breaker: readDefence("--breaker", breaker),
  });
  const scenarios = contenders.map(({ scenario }) => scenario);
  session.addInputsOf(scenarios);
  session.prepareOutputs();
  const result = await compare(contenders, session.runOptions);
  session.warn(result.entries.flatMap(({ warnings }) => warnings));
  await session.publish({ result, scenarios, text: (terminal) => renderComparison(result, terminal) });
};
