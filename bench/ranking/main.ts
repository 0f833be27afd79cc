import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { UserError } from "../../server/src/base/errors";
import { alignColumns, percent } from "../../server/src/cli/columns";
import { decodeNested } from "../../server/src/corpus/decoding";
import { decodeBareText } from "../../server/src/ranking/bareText";
import { Ranker } from "../../server/src/ranking/ranker";
import { defaultPrior, type Prior } from "../../server/src/ranking/weights";
import type { Decoder } from "../../server/src/runs/ranking";
import { scoreNested } from "../../server/src/scoring/nested";
import { scoreSuggestions } from "../goldCorpus";
import { runProgram } from "../program";
import { examplesIn, fitPrior } from "./fit";
import { readSplit, type Split } from "./split";

interface Options {
  readonly split: "train" | "dev" | "test";
  readonly fit?: string;
  readonly leaveOut?: boolean;
}

const HEADINGS = [
  ["", "editor task:", "with training", "", "bare text:", "", "paper decoding:", ""],
  ["F1", "no model", "labels", "with model", "within", "overall", "within", "overall"],
];

runProgram(
  new Command("npm run bench:ranking --")
    .description("Scores the default ranking against hidden inner labels, or fits it to those of the dev splits.")
    .argument("<run...>", "runs that were trained on the flat labels of corpora that have nested ones")
    .addOption(new Option("--split <name>", "what to score").choices(["train", "dev", "test"]).default("dev"))
    .option("--fit <folder>", "fit new weights, score them, and write them there: prior.json is for server/src/ranking")
    .option("--leave-out", "also score each corpus with weights fitted to the others alone")
    .action(run),
);

async function run(runs: string[], { split, fit, leaveOut }: Options): Promise<void> {
  if (leaveOut && runs.length < 2) throw new UserError("--leave-out needs at least two runs.", "Name another.");
  const splits: Split[] = [];
  const examples: ReturnType<typeof examplesIn>[] = [];
  for (const run of runs) {
    splits.push(await readSplit(run, split));
    if (fit ?? leaveOut) examples.push(examplesIn(split === "dev" ? splits.at(-1)! : await readSplit(run, "dev")));
  }

  const prior = fit ? fitPrior(examples.flat()) : defaultPrior;
  const keep = (name: string, weights: Prior): void => {
    if (fit) writeFileSync(join(fit, `${name}.json`), `${JSON.stringify(weights, null, 2)}\n`);
  };
  keep("prior", prior);
  const rows = splits.map((each) => [each.name, ...scoresOf(each, prior)]);
  for (const [index, each] of leaveOut ? splits.entries() : []) {
    const ofOthers = fitPrior(examples.toSpliced(index, 1).flat());
    keep(`without-${each.name}`, ofOthers);
    rows.push([`${each.name}, left out`, ...scoresOf(each, ofOthers)]);
  }
  console.log(alignColumns([...HEADINGS, ...rows]));
}

function scoresOf({ sentences, lexicons }: Split, prior: Prior): string[] {
  const onBareText = (decode: Decoder): number[] => {
    const { within, overall } = scoreNested(
      sentences.map(({ tokens, entities, predictions }) => ({
        gold: entities,
        predicted: decode(tokens, predictions!),
      })),
    );
    return [within.f1, overall.f1];
  };
  const [own, all] = [new Ranker(lexicons.own, { prior }), new Ranker(lexicons.all, { prior })];
  const ofRun = new Ranker(lexicons.training, { prior, trust: 1 });
  return [
    scoreSuggestions(sentences, own, false).f1,
    scoreSuggestions(sentences, all, false).f1,
    scoreSuggestions(sentences, all, true).f1,
    ...onBareText((tokens, predictions) => decodeBareText(ofRun, tokens, predictions)),
    ...onBareText((_, predictions) => decodeNested(predictions)),
  ].map(percent);
}
