export { chromeTrace } from "../report/trace/chrome.js";
export { type ExplainOptions, explain } from "../study/explain/explain.js";
export type {
  ExplainedCall,
  ExplainedCaller,
  ExplainedLayer,
  ExplainedLoad,
  Explanation,
  PolicyFinding,
} from "../study/explain/explanation.js";
export type { Step, Story, Trace } from "../study/trace/story.js";
export { type TraceOptions, trace } from "../study/trace/trace.js";
