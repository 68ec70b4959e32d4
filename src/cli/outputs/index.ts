import { CSV_OUTPUT } from "./csv.js";
import type { Output } from "./output.js";
import { PAGE_OUTPUTS } from "./pages.js";
import { SWEEP_CSV_OUTPUT } from "./sweep.js";
import { TRACE_OUTPUTS } from "./trace.js";

export const OUTPUTS: readonly Output[] = [CSV_OUTPUT, SWEEP_CSV_OUTPUT, ...PAGE_OUTPUTS, ...TRACE_OUTPUTS];
