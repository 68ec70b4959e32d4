import { toJson } from "../../report/json.js";
import { jsonSchema } from "../../scenario/json-schema.js";
import type { Action } from "../command.js";

export const schemaCommand: Action = async (_args, _options, session) => {
  session.print(toJson(jsonSchema(session.plugins)));
};
