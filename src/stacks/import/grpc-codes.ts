import { looseSpelling } from "../../fields/structure.js";
import type { Failure } from "./values.js";

/** In the order of their numbers, each with the HTTP status that google.rpc.Code gives for it. */
const CODES: readonly (readonly [string, readonly Failure[]])[] = [
  ["OK", []],
  ["CANCELLED", [499]],
  ["UNKNOWN", [500]],
  ["INVALID_ARGUMENT", [400]],
  ["DEADLINE_EXCEEDED", [504]],
  ["NOT_FOUND", [404]],
  ["ALREADY_EXISTS", [409]],
  ["PERMISSION_DENIED", [403]],
  ["RESOURCE_EXHAUSTED", [429]],
  ["FAILED_PRECONDITION", [400]],
  ["ABORTED", [409]],
  ["OUT_OF_RANGE", [400]],
  ["UNIMPLEMENTED", [501]],
  ["INTERNAL", [500]],
  ["UNAVAILABLE", [503]],
  ["DATA_LOSS", [500]],
  ["UNAUTHENTICATED", [401]],
];

export const GRPC_CODE_NAMES: readonly string[] = CODES.map(([name]) => name);

/** The statuses that stand for a gRPC code, given by name or number; undefined if there is no such code. */
export function grpcFailures(code: string): readonly Failure[] | undefined {
  return CODES.find(([name], number) => looseSpelling(name) === looseSpelling(code) || String(number) === code)?.[1];
}
