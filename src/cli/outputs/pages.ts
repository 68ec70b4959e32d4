import type { Output } from "./output.js";

/** One module has every report of this file, so that none of them is loaded until it is asked for. */
const renderers = (): Promise<typeof import("./page-renderers.js")> => import("./page-renderers.js");

export const PAGE_OUTPUTS: readonly Output[] = [
  {
    flags: "--html <file>",
    description: "write one page with charts, to share",
    commands: ["run", "compare", "check", "sweep", "tipping", "tune", "merge"],
    render: async (report) => (await renderers()).html(report),
  },
  {
    flags: "--junit <file>",
    description: "write the check as JUnit XML",
    commands: ["check", "merge"],
    render: async (report) => (await renderers()).junit(report),
  },
  {
    flags: "--markdown <file>",
    description: "write the check for a job summary or a pull request",
    commands: ["check", "merge"],
    render: async (report) => (await renderers()).markdown(report),
  },
  {
    flags: "--annotations",
    description: "mark failing lines for GitHub Actions",
    commands: ["check", "merge"],
    env: "GITHUB_ACTIONS",
    render: async (report) => (await renderers()).annotations(report),
  },
];
