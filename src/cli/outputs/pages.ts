import type { Output } from "./output.js";

export const PAGE_OUTPUTS: readonly Output[] = [];
