// Compares the simulator with real software and known answers. See docs/validation.md.
import "./real/environment.mjs";
import { Command, Option } from "commander";
import { COUNT_CASES, GAP_CASES, runCountCases, runGapCases } from "./calls/run.mjs";
import { checkAwsBackoff } from "./known/aws-backoff.mjs";
import { checkClosedForms } from "./known/closed-forms.mjs";
import { writeDocs } from "./report/docs.mjs";
import {
  answersTable,
  awsBackoffTable,
  closedFormsTable,
  gapsTable,
  sequencesTable,
  stormsTable,
} from "./report/tables.mjs";
import { printTable } from "./report/terminal.mjs";
import { runStorm } from "./storms/run.mjs";
import { STORMS } from "./storms/storms.mjs";

const PARTS = ["known", "counts", "gaps", "storms"];
/** Past this, the real side no longer sent the load that the simulation did. */
const BUSY_MS = 100;

const { quick, only, write } = new Command("npm run validate --")
  .addOption(new Option("--quick", "only the checks that do not depend on timing").conflicts("only"))
  .addOption(
    new Option("--only <names...>", "only these parts or storms").choices([...PARTS, ...STORMS.map(({ id }) => id)]),
  )
  .addOption(new Option("--write", "also rewrite docs/validation.md and its figures").conflicts(["quick", "only"]))
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();
const wanted = (name) => (only ?? (quick ? ["known", "counts"] : PARTS)).includes(name);

const tables = [];
const checks = [];
const storms = [];

function show(table) {
  tables.push(table);
  printTable(table);
}

/** Also finds a missing proxy before anything has started. */
function softwareVersions() {
  const drivers = new Set([...COUNT_CASES, ...STORMS].map(({ caller, proxy }) => (proxy ?? caller).driver));
  try {
    return [...drivers].map(({ name, version }) => `${name} ${version()}`);
  } catch (error) {
    console.error(error.message);
    process.exit(2);
  }
}

const versions = softwareVersions();
console.log(`Real software: ${versions.join(", ")}`);

if (wanted("known")) {
  const [closedForms, awsBackoff] = [await checkClosedForms(), await checkAwsBackoff()];
  show(closedFormsTable(closedForms));
  show(awsBackoffTable(awsBackoff));
  checks.push(...closedForms, ...awsBackoff);
}

if (wanted("counts")) {
  const counts = await runCountCases(COUNT_CASES.filter(({ timed }) => !(quick && timed)));
  show(answersTable(counts));
  show(sequencesTable(counts));
  checks.push(...counts);
}

if (wanted("gaps")) {
  const gaps = await runGapCases(GAP_CASES);
  show(gapsTable(gaps));
  checks.push(...gaps);
}

for (const storm of STORMS.filter(({ id }) => wanted("storms") || wanted(id))) {
  console.error(`Running for ${storm.seconds} s: ${storm.title}`);
  const check = await runStorm(storm);
  if (check.worstLateMs > BUSY_MS) {
    console.error(`  The machine is busy: an operation started ${Math.round(check.worstLateMs)} ms late.`);
  }
  storms.push(check);
}
if (storms.length > 0) show(stormsTable(storms));
checks.push(...storms);

const matches = checks.filter(({ passed }) => passed).length;
const known = checks.filter((check) => check.known).length;
const misses = checks.length - matches - known;
const summary = `${matches} of ${checks.length} checks match. Known differences: ${known}. Misses: ${misses}.`;
console.log(`\n${summary}`);
if (write) writeDocs({ tables, storms, summary, versions });
// Some of the libraries keep idle connections and timers.
process.stdout.write("", () => process.exit(misses > 0 ? 1 : 0));
