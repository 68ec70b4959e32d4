import { Command } from "commander";
import { RELEASE } from "../run/release.js";
import { addRunCommands } from "./commands/run-commands.js";
import { addSetupCommands } from "./commands/setup-commands.js";
import { addStudyCommands } from "./commands/study-commands.js";
import { EXIT_BAD_INPUT, EXIT_BUG, EXIT_DONE } from "./exit-codes.js";

// A reader that has seen enough, such as head, is no failure: files are still written and the exit code stands.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`error: cannot write to stdout: ${error.message}\n`);
  process.exit(EXIT_BAD_INPUT);
});
process.stderr.on("error", () => {});

const namesFileFirst = /\.(?:ya?ml|json)$/i.test(process.argv[2] ?? "");

const program = new Command("retrystorm")
  .description("Simulates retry storms: whether a system recovers, and what its retries cost.")
  .version(RELEASE)
  .showHelpAfterError(namesFileFirst ? "A command comes first: retrystorm run FILE" : "Add --help to see the usage.")
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .exitOverride()
  .addHelpText(
    "after",
    `
Examples:
  retrystorm run payment-outage
  retrystorm compare payment-outage --jitter none,equal,full,decorrelated
  retrystorm init checkout.yaml
  retrystorm check checkout.yaml

retrystorm COMMAND --help gives a command's options.
Exit codes: 0 done, 1 a check failed, 2 bad input or a limit, 3 a bug.`,
  );

addRunCommands(program);
addStudyCommands(program);
addSetupCommands(program);

async function main(): Promise<void> {
  await program.parseAsync().catch((error) => {
    const fromCommander = String(error?.code).startsWith("commander.");
    if (!fromCommander) console.error(error);
    process.exitCode = !fromCommander ? EXIT_BUG : error.exitCode === 0 ? EXIT_DONE : EXIT_BAD_INPUT;
  });

  // Left to itself, Node would first finish optimising code that will never run again: a third of a short run's time.
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
  );
  process.exit();
}

void main();
