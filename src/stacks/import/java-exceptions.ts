import { NO_RESPONSE } from "./envoy-retry.js";
import type { Notes } from "./route.js";
import type { Setting } from "./setting.js";
import { distinctFailures, type Failure, spelledOut } from "./values.js";

const ANY_STATUS = ["4xx", "5xx"];

/** The failures that throw each of the usual exceptions of the JDK, Spring's HTTP clients, Feign and Resilience4j. */
const THROWN_BY: readonly (readonly [string, readonly Failure[]])[] = [
  ["Throwable Exception RuntimeException", [...ANY_STATUS, ...NO_RESPONSE, "refused"]],
  ["RestClientException WebClientException FeignException", [...ANY_STATUS, ...NO_RESPONSE]],
  ["HttpStatusCodeException RestClientResponseException WebClientResponseException", ANY_STATUS],
  ["HttpServerErrorException FeignServerException", ["5xx"]],
  ["HttpClientErrorException FeignClientException", ["4xx"]],
  ["IOException ResourceAccessException WebClientRequestException RetryableException", NO_RESPONSE],
  ["TimeoutException SocketTimeoutException HttpTimeoutException ReadTimeoutException", ["timeout"]],
  ["ConnectException SocketException", ["connection"]],
  ["CallNotPermittedException BulkheadFullException", ["refused"]],
  ["BadRequest", [400]],
  ["NotFound", [404]],
  ["Conflict", [409]],
  ["TooManyRequests", [429]],
  ["InternalServerError", [500]],
  ["BadGateway", [502]],
  ["ServiceUnavailable", [503]],
  ["GatewayTimeout", [504]],
];

function failuresThrowing(list: Setting | undefined, notes: Notes): Failure[] {
  const classes = list?.words() ?? [];
  const thrown = classes.map(
    (name) => THROWN_BY.find(([names]) => names.split(" ").includes(name.replace(/^.*[.$]/, "")))?.[1],
  );
  const unknown = classes.filter((_, index) => !thrown[index]);
  if (list && unknown.length > 0) notes.notModelled(list, `no simulated failure throws ${unknown.join(", ")}`);
  return thrown.flatMap((failures) => failures ?? []).flatMap(spelledOut);
}

/** The failures that a list of exception classes covers, less those of the ignored ones. With no list, `all`. */
export function failuresCovered(
  listed: Setting | undefined,
  ignored: Setting | undefined,
  all: readonly Failure[],
  notes: Notes,
): Failure[] {
  let covered = failuresThrowing(listed, notes);
  if (!listed || listed.words().length === 0) covered = all.flatMap(spelledOut);
  else if (covered.length === 0) {
    covered = ["5xx", ...NO_RESPONSE].flatMap(spelledOut);
    notes.add("assumed", listed, "a 5xx, a timeout and a failed connection throw one of these");
  }
  const excluded = new Set(failuresThrowing(ignored, notes));
  return distinctFailures(covered.filter((failure) => !excluded.has(failure)));
}
