import { Command, Option } from "commander";
import { UserError } from "../../server/src/base/errors";
import { alignColumns, percent } from "../../server/src/cli/columns";
import { decodeDefault } from "../../server/src/review/ranking";
import { defaultRanking, type Ranking } from "../../server/src/review/weights";
import { paperDecoder, type Decoder } from "../../server/src/runs/decoder";
import { scoreNested } from "../../server/src/scoring/nested";
import { scoreSuggestions } from "../goldCorpus";
import { runProgram } from "../program";
import { examplesIn, fitRanking } from "./fit";
import { readSplit, type Split } from "./split";

interface Options {
  readonly split: "train" | "dev" | "test";
  readonly fit?: boolean;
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
    .option("--fit", "fit new weights, score them, and print them for server/src/review/weights.ts")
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

  const ranking = fit ? fitRanking(examples.flat()) : defaultRanking;
  const rows = splits.map((each) => [each.name, ...scoresOf(each, ranking)]);
  for (const [index, each] of leaveOut ? splits.entries() : []) {
    rows.push([`${each.name}, left out`, ...scoresOf(each, fitRanking(examples.toSpliced(index, 1).flat()))]);
  }
  console.log(alignColumns([...HEADINGS, ...rows]));
  if (fit) console.log(JSON.stringify(ranking, null, 2));
}

function scoresOf({ sentences, lexicons }: Split, ranking: Ranking): string[] {
  const onBareText = (decode: Decoder): number[] => {
    const { within, overall } = scoreNested(
      sentences.map(({ tokens, entities, candidates }) => ({ gold: entities, predicted: decode(tokens, candidates!) })),
    );
    return [within.f1, overall.f1];
  };
  return [
    scoreSuggestions(sentences, { ranking, lexicon: lexicons.own, candidates: undefined }).f1,
    scoreSuggestions(sentences, { ranking, lexicon: lexicons.all, candidates: undefined }).f1,
    scoreSuggestions(sentences, { ranking, lexicon: lexicons.all }).f1,
    ...onBareText((tokens, candidates) => decodeDefault(tokens, candidates, { ranking, lexicon: lexicons.training })),
    ...onBareText(paperDecoder),
  ].map(percent);
}
