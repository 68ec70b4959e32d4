import type { Comparison } from "../../run/compare.js";
import type { SimulationResult } from "../../run/simulate.js";
import type { GatedCheck } from "../../study/baseline/result.js";
import type { SweepResult } from "../../study/sweep/result.js";
import type { TippingResult } from "../../study/tipping/result.js";
import type { TuneResult } from "../../study/tune/result.js";
import { checkPage } from "./check-page.js";
import { comparePage } from "./compare-page.js";
import { type Page, renderDocument } from "./document.js";
import type { PageContext } from "./provenance.js";
import { runPage } from "./run-page.js";
import { sweepPage } from "./sweep-page.js";
import { tippingPage } from "./tipping-page.js";
import { tunePage } from "./tune-page.js";

export type { PageContext };

export type PageResult = SimulationResult | Comparison | GatedCheck | SweepResult | TippingResult | TuneResult;

function pageFor(result: PageResult, context: PageContext): Page {
  switch (result.format) {
    case "retrystorm/run":
      return runPage(result, context);
    case "retrystorm/compare":
      return comparePage(result, context);
    case "retrystorm/check":
      return checkPage(result, context);
    case "retrystorm/sweep":
      return sweepPage(result, context);
    case "retrystorm/tipping":
      return tippingPage(result, context);
    case "retrystorm/tune":
      return tunePage(result, context);
  }
}

/** One self-contained HTML page for the result of any command. */
export function htmlReport(result: PageResult, context: PageContext = {}): string {
  return renderDocument(pageFor(result, context), result.format.replace("retrystorm/", ""), result.release);
}
