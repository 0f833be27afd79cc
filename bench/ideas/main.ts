/** Judges changes to the method against a baseline, on its dev split. docs/results.md has the findings. */
import { basename } from "node:path";
import { Command } from "commander";
import { UserError } from "../../server/src/base/errors";
import { alignColumns, percent } from "../../server/src/cli/columns";
import type { Entity } from "../../server/src/corpus/span";
import { decodeDefault, DEFAULT_THRESHOLD } from "../../server/src/review/ranking";
import { paperDecoder } from "../../server/src/runs/decoder";
import { readRunLexicon } from "../../server/src/runs/results";
import { readStoredRun } from "../../server/src/runs/store";
import type { Counts } from "../../server/src/scoring/counts";
import { scoreNested } from "../../server/src/scoring/nested";
import { readGold, type GoldSentence } from "../goldCorpus";
import { runProgram } from "../program";
import { f1Of, gainInF1 } from "./bootstrap";
import { standInForF1, withKnownPositives } from "./positiveUnlabelled";

const THRESHOLDS = [0.1, 0.15, 0.2, DEFAULT_THRESHOLD, 0.3, 0.4, 0.5, 0.6];

/** One way to read the dev split. */
interface Reading {
  readonly name: string;
  /** Within, by document. */
  readonly counts: readonly Counts[];
  readonly standIn: number;
}

/** By decoding. A run's first reading under each has the default threshold. */
type Readings = Record<"Nestling's" | "The paper's", Reading[]>;

runProgram(
  new Command("npm run bench:ideas --")
    .argument("<baseline>", "a run whose dev split has inner labels")
    .argument("<run...>", "runs on the same corpus")
    .option("--choose", "choose one run and threshold from flat labels alone, and judge that choice")
    .action(compare),
);

async function compare(baseline: string, others: string[], { choose }: { choose?: boolean }): Promise<void> {
  const { dev } = readStoredRun(baseline).settings;
  if (dev.length === 0) throw new UserError(`${baseline} has no dev split.`, "Train with --dev.");
  const thresholds = new Set([DEFAULT_THRESHOLD, ...(choose ? THRESHOLDS : [])]);
  const runs: Readings[] = [];
  for (const run of [baseline, ...others]) runs.push(readingsOf(run, await readGold(dev, run), [...thresholds]));

  const rows = (["Nestling's", "The paper's"] as const).flatMap((decoding) => {
    const readings = runs.flatMap((run) => run[decoding]);
    const first = readings[0]!;
    const shown = choose ? [first, ...choices(readings)] : readings;
    return shown.map((reading) => [`${decoding}: ${reading.name}`, ...figuresOf(reading, first)]);
  });
  console.log(alignColumns([["", "Within F1", "Gain", "95% interval"], ...rows]));
}

function readingsOf(run: string, documents: readonly GoldSentence[][], thresholds: readonly number[]): Readings {
  const lexicon = readRunLexicon(run);
  const known = documents.flat().map((sentence) => withKnownPositives(sentence, lexicon));
  const reading = (name: string, decode: (sentence: GoldSentence) => Entity[]): Reading => {
    const compared = documents.map((document) =>
      document.map((each) => ({ gold: each.entities, predicted: decode(each) })),
    );
    return {
      name,
      counts: compared.map((document) => scoreNested(document).within),
      standIn: standInForF1(compared.flat().map(({ predicted }, index) => ({ gold: known[index]!, predicted }))),
    };
  };
  return {
    "Nestling's": thresholds.map((threshold) =>
      reading(`${basename(run)} from ${threshold}`, ({ tokens, candidates }) =>
        decodeDefault(tokens, candidates!, { lexicon, threshold }),
      ),
    ),
    "The paper's": [reading(basename(run), ({ tokens, candidates }) => paperDecoder(tokens, candidates!))],
  };
}

function choices(readings: readonly Reading[]): Reading[] {
  const best = (how: string, measure: (reading: Reading) => number): Reading => {
    const chosen = readings.reduce((a, b) => (measure(b) > measure(a) ? b : a));
    return { ...chosen, name: `${chosen.name}, chosen by ${how}` };
  };
  return [best("flat labels", ({ standIn }) => standIn), best("inner labels", ({ counts }) => f1Of(counts))];
}

function figuresOf({ counts }: Reading, baseline: Reading): string[] {
  if (counts === baseline.counts) return [percent(f1Of(counts)), "", ""];
  const { value, low, high } = gainInF1(baseline.counts, counts);
  return [percent(f1Of(counts)), percent(value), `${percent(low)} to ${percent(high)}`];
}
