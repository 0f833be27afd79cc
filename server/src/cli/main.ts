import { isatty } from "node:tty";
import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { codeOf, messageOf } from "../base/errors";
import { writeOutputWholly } from "../base/writing";
import { addAgreeCommand } from "./agree";
import { addCheckCommand } from "./check";
import { addConvertCommand } from "./convert";
import { addDoubtsCommand } from "./doubts";
import { addEvaluateCommand } from "./evaluate";
import { addExportCommand } from "./export";
import { addLspCommand } from "./lsp";
import { addMergeCommands } from "./merge";
import { addPredictCommand } from "./predict";
import { displayProgress } from "./progressDisplay";
import { addReadingOptions } from "./readingOptions";
import { addReleaseCommands } from "./release";
import { addReportCommand } from "./report";
import { addReviewCommand } from "./review";
import { addStatsCommand } from "./stats";
import { addSuggestCommand } from "./suggest";
import { addSweepCommand } from "./sweep";
import { addTrainCommand } from "./train";

const FAILED = 1;
const WRONG_USAGE = 2;

const program = new Command("nestling")
  .description("Recover nested named entities from flat labels.")
  .version(version)
  .showHelpAfterError("Add --help to see the options and an example.")
  .exitOverride();

for (const addCommand of [
  addCheckCommand,
  addStatsCommand,
  addConvertCommand,
  addSuggestCommand,
  addReviewCommand,
  addReleaseCommands,
  addDoubtsCommand,
  addAgreeCommand,
  addMergeCommands,
  addTrainCommand,
  addPredictCommand,
  addEvaluateCommand,
  addSweepCommand,
  addReportCommand,
  addExportCommand,
  addLspCommand,
]) {
  addCommand(program);
}
program.commands.forEach(addReadingOptions);
program.hook("preAction", (_, command) => {
  const isTypedInto = command.args.includes("-") && isatty(0);
  if (command.name() !== "lsp" && !isTypedInto && !process.env.NESTLING_NO_PROGRESS) displayProgress(command.name());
});

// The locking library listens for these, and a listener is not called while a command computes.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.removeAllListeners(signal);

writeOutputWholly();
// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") fail(error);
  process.exit();
});

program.parseAsync().catch(fail);

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
    return;
  }
  console.error(process.env.NESTLING_DEBUG ? error : `nestling: ${messageOf(error)}`);
  process.exitCode = FAILED;
}
