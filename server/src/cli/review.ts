import { createInterface } from "node:readline";
import { Option, type Command } from "commander";
import { z } from "zod";
import { UserError } from "../base/errors";
import { endProgress } from "../base/progress";
import { jsonOf } from "../base/storedJson";
import { undo } from "../editing/inverse";
import type { Writer } from "../editing/writer";
import type { CorpusSentence } from "../project/corpus";
import type { ReviewStatus } from "../protocol/questions";
import { parseAnswer } from "../review/questions";
import type { Focus } from "../protocol/reviewPanel";
import type { Review } from "../review/review";
import { shown } from "../review/wire";
import { alignColumns, percent } from "./columns";
import { doubtOptions } from "./doubts";
import { formatOption } from "./input";
import { deviceOption, threadsOption } from "./runOptions";
import { startReview, type StartOptions } from "./startReview";

interface Options extends StartOptions {
  readonly jsonl?: boolean;
  readonly status?: boolean;
  readonly undo?: boolean;
  readonly json?: boolean;
  readonly blind?: boolean;
  readonly doubts?: boolean;
}

const EXAMPLES = `
Examples:
  nestling review train.conll --jsonl --author my-script
  nestling review train.conll --status`;

export function addReviewCommand(program: Command): void {
  program
    .command("review")
    .description("answer the review's questions from a program, or see how far it has got")
    .argument("<path...>", "annotated files or folders of one project")
    .addOption(
      new Option("--jsonl", "ask on standard output, and read each answer from standard input").conflicts([
        "status",
        "undo",
      ]),
    )
    .addOption(new Option("--status", "print how much is complete, and the estimate of the corpus").conflicts("undo"))
    .option("--undo", "take back your latest step")
    .option("--blind", "ask only blind cards, which measure the corpus and label dev and test")
    .addOption(new Option("--doubts", "ask only about outermost labels that are probably wrong").conflicts("blind"))
    .option("--author <name>", "who answers (default: git's user.name)")
    .option("--model <dir>", "the folder of a run, whose scores then count as evidence")
    .option("--seed <text>", "draw other blind cards")
    .option("--json", "print the status as JSON")
    .addOption(deviceOption())
    .addOption(threadsOption())
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(paths: string[], options: Options, command: Command): Promise<void> {
  if (!options.jsonl && !options.status && !options.undo) command.error("error: give --jsonl, --status or --undo");
  if (paths.includes("-")) command.error("error: a review keeps its answers beside the corpus, so name a file, not -");
  const { files, review, writer } = await startReview(paths, options);
  if (options.undo) {
    const undone = await undo(writer, files[0]!.project);
    return console.error(undone === undefined ? "There is no decision to undo." : `Undid ${undone}.`);
  }
  if (options.status)
    return console.log(options.json ? JSON.stringify(review.status(true), null, 2) : statusTable(review.status(true)));
  const ids = new Map(files.map(({ textPath, documents }) => [textPath, documents.map(({ id }) => id)]));
  if (options.doubts) {
    const sentences = review.suggester.corpus.sentences.filter(({ path }) => ids.has(path));
    await review.doubts.prepare({ mode: "doubts" }, await doubtOptions(sentences, options));
  }
  await converse(
    review,
    writer,
    { mode: options.doubts ? "doubts" : options.blind ? "blind" : "queue" },
    ({ path, at }) => ids.get(path)![at.documentIndex]!,
  );
}

const replySchema = z.object({ id: z.string(), skip: z.boolean().optional() });

async function converse(
  review: Review,
  writer: Writer,
  focus: Focus,
  documentIdOf: (sentence: CorpusSentence) => string,
): Promise<void> {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const say = (message: object): void => console.log(JSON.stringify(message));
  const skipped = new Set<string>();
  review.skipped = skipped;
  for (let number = 1; ; number++) {
    const [question] = review.questions(focus);
    if (!question) break;
    const id = `q${number}`;
    endProgress();
    say(shown(question, id, documentIdOf));
    for (let isAnswered = false; !isAnswered;) {
      const line = await lines.next();
      if (line.done) return;
      if (line.value.trim() === "") continue;
      try {
        const answer = jsonOf(line.value.trim());
        const reply = parseAnswer(replySchema, answer, 'one line of JSON with the "id" of the question');
        if (reply.id !== id) throw new UserError(`The answer is to ${reply.id}.`, `Answer ${id}.`);
        if (reply.skip) skipped.add(question.key);
        else await writer.apply(review.suggester.corpus.project, review.stepFor([[question, answer]]));
        isAnswered = true;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        say({ kind: "error", message: error.message });
      }
    }
  }
  say({ kind: "done" });
  process.stdin.destroy();
}

function statusTable({
  outer,
  complete,
  covered,
  heldOut,
  disputes,
  estimate,
  blindAnswers,
  gainPer100,
}: ReviewStatus): string {
  const counts = alignColumns([
    ["Distinct outer entities", outer],
    ["  complete", complete],
    ["  decided in part", covered],
    ["  untouched", outer - complete - covered],
    ...(heldOut.mentions > 0
      ? [
          ["Mentions in dev and test", heldOut.mentions],
          ["  complete", heldOut.complete],
        ]
      : []),
    ...(disputes > 0 ? [["Disputes", disputes]] : []),
  ]);
  const rows = Object.entries(estimate ?? {}).map(([name, { value, low, high }]) => [
    name,
    percent(value),
    `${percent(low)} to ${percent(high)}`,
  ]);
  const quality = estimate
    ? `From ${blindAnswers} blind answers, the inner labels and suggestions have:\n${alignColumns([["", "estimate", "95% interval"], ...rows])}`
    : "There is no estimate yet. Answer some blind cards with --blind.";
  return [counts, quality, `Another 100 actions are likely to add ${percent(gainPer100)} points of F1.`].join("\n\n");
}
