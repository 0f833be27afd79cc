import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { UserError } from "../../server/src/base/errors";
import { alignColumns, percent } from "../../server/src/cli/columns";
import { flatten } from "../../server/src/corpus/document";
import { DecisionLog } from "../../server/src/review/decisions";
import { Lexicon } from "../../server/src/review/lexicon";
import { readGold, scoreSuggestions, type GoldSentence } from "../goldCorpus";
import { runProgram } from "../program";
import { plotCurves, type Point } from "./plot";
import { simulateReview, type Setting } from "./simulation";

const POINTS = 20;
const COUNTING = "A group decision counts as one, and each mention opted out of it as one more.";

interface Options {
  readonly decisions: number;
  readonly care: number;
  readonly sentences?: number;
  readonly model?: string;
  readonly test?: string[];
  readonly plot?: string;
  readonly project?: string;
  readonly json?: boolean;
}

runProgram(
  new Command("npm run bench:review --")
    .description(`Simulates a reviewer who answers from a corpus's hidden inner labels. ${COUNTING}`)
    .argument("<corpus...>", "files or folders with nested labels")
    .option("--decisions <count>", "when to stop", Number, 300)
    .option("--sentences <count>", "use only the corpus's first sentences", Number)
    .option("--care <share>", "opt wrong mentions out until this share of an accepted group is right", Number, 0.7)
    .option("--model <dir>", "rank with this run, which must have been trained on flat labels")
    .option("--test <path...>", "also score the learnt ranking on this held-out split")
    .option("--plot <file>", "write the curves as SVG")
    .option("--project <dir>", "keep the flat corpus and the queue's decisions here, for train --keep-inner")
    .option("--json", "print JSON")
    .action(run),
);

async function run(corpus: string[], options: Options): Promise<void> {
  const { model, care, project } = options;
  if (!(options.decisions >= 0 && care > 0 && care <= 1)) {
    throw new UserError("--decisions must be a count, and --care a share above 0 and at most 1.", "");
  }
  if (project && existsSync(project)) throw new UserError(`${project} exists already.`, "Name a new folder.");
  const documents = await readGold(corpus, model, options.sentences);
  const test = options.test && (await readGold(options.test, model)).flat();
  const lexicon = Lexicon.from(documents.flat());
  const withTest = test && Lexicon.from([...documents.flat(), ...test]);

  const curveOf = (order: Setting["order"], root: string): Point[] => {
    const setting = {
      documents,
      lexicon,
      order,
      care,
      log: new DecisionLog(root),
      textPath: join(root, "train.jsonl"),
    };
    const points: Point[] = [];
    for (const { learner, isLast, ...progress } of simulateReview(setting, options.decisions)) {
      if (!isLast && progress.decisions < (points.length * options.decisions) / POINTS) continue;
      points.push({ ...progress, test: withTest && scoreSuggestions(test, { lexicon: withTest, learner }) });
    }
    return points;
  };
  const scratch = mkdtempSync(join(tmpdir(), "nestling-bench-"));
  const curves = { queue: curveOf("queue", project ?? join(scratch, "queue")), fileOrder: curveOf("file", scratch) };
  rmSync(scratch, { recursive: true });

  if (project) writeFlat(documents, project);
  if (options.plot) writeFileSync(options.plot, plotCurves(curves));
  const [queue, fileOrder] = [curves.queue.at(-1)!, curves.fileOrder.at(-1)!];
  if (queue.accepted.gold === 0) throw new UserError(`${corpus.join(", ")} has no inner labels to answer from.`, "");
  if (options.json)
    return console.log(JSON.stringify({ ...queue, fileOrder, care, counting: COUNTING, curves }, null, 2));
  const rows = Object.entries({ queue, "file order": fileOrder }).map(
    ([name, { decisions, optOuts, accepted, test }]) => [
      name,
      decisions,
      optOuts,
      accepted.predicted,
      percent(accepted.precision),
      percent(accepted.recall),
      test ? percent(test.f1) : "-",
    ],
  );
  console.log(
    alignColumns([["", "decisions", "opt-outs", "accepted", "precision", "recall", "test within F1"], ...rows]),
  );
  console.log(COUNTING);
}

function writeFlat(documents: readonly (readonly GoldSentence[])[], folder: string): void {
  const lines = documents.flatMap((sentences, index) =>
    sentences
      .map(flatten)
      .map(({ tokens, entities }) => `${JSON.stringify({ doc_id: `${index}`, tokens, entities })}\n`),
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "train.jsonl"), lines.join(""));
}
