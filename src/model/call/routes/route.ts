import type { Random } from "../../../kernel/random.js";
import type { CallSite } from "../../engine/call-site.js";
import type { Service } from "../../engine/service.js";

export interface RouteContext {
  readonly site: CallSite;
  readonly service: Service;
  readonly callers: number;
  readonly random: Random;
}

/** Picks one of the service's instances. If that will not do, it is asked again with `skipped` one higher. */
export type Picker = (callerInstance: number, skipped: number) => number;

export interface Route {
  readonly kind: string;
  create(context: RouteContext): Picker;
}
