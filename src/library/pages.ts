export { githubAnnotations } from "../report/ci/annotations.js";
export { junitReport } from "../report/ci/junit.js";
export { markdownReport } from "../report/ci/markdown.js";
export { htmlReport, type PageContext, type PageResult } from "../report/html/index.js";
