import type { Output } from "./output.js";

export const TRACE_OUTPUTS: readonly Output[] = [];
