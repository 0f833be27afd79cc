/** How well `nestling doubts` finds wrong labels: injected ones, or those that a corrected copy of a file mends. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Command } from "commander";
import { sameItems, sum } from "../../server/src/base/collections";
import { typesIn } from "../../server/src/corpus/document";
import { outermost } from "../../server/src/corpus/nesting";
import { sameEntity } from "../../server/src/corpus/span";
import { crossValidate } from "../../server/src/doubts/crossValidation";
import { doubtsIn } from "../../server/src/doubts/doubts";
import type { SentenceInDocument } from "../../server/src/doubts/opinion";
import { POSITIONS, type TaggerOpinion } from "../../server/src/doubts/tagger";
import { readLabels } from "../../server/src/project/read";
import { withErrors } from "./inject";

interface Options {
  readonly corrected?: string;
  readonly with?: string[];
  readonly python?: string;
}

function read(paths: readonly string[]): SentenceInDocument[] {
  return readLabels(paths).documents.flatMap(({ id, sentences }) =>
    sentences.map(({ tokens, entities }) => ({ document: id, tokens, entities: outermost(entities) })),
  );
}

async function measure(path: string, options: Options): Promise<void> {
  const right = read([options.corrected ?? path]);
  const given = options.corrected ? read([path]) : withErrors(right, 1);
  if (given.length !== right.length) throw new Error("The corrected copy has other sentences.");
  const isWrong = given.map(({ entities }, index) => !sameItems(entities, right[index]!.entities, sameEntity));
  const all = [...given, ...(options.with ? read(options.with) : [])];
  const opinions = (await crossValidate(all)).slice(0, given.length);
  const doubts = opinions
    .flatMap((opinion, sentence) =>
      doubtsIn(given[sentence]!.entities, opinion).map(({ score }) => ({ sentence, score })),
    )
    .sort((a, b) => b.score - a.score)
    .map(({ sentence }) => sentence);

  const wrong = isWrong.filter(Boolean).length;
  const line = (name: string, ranking: readonly number[]): string => {
    // A wrong sentence that is never listed adds nothing.
    const ranks = [...new Set(ranking)].flatMap((sentence, rank) => (isWrong[sentence] ? rank + 1 : []));
    const precision = sum(ranks.map((rank, found) => (found + 1) / rank)) / wrong;
    const hits = ranking.slice(0, 100).filter((sentence) => isWrong[sentence]).length;
    return `${name}: ${hits} of the first 100, average precision ${precision.toFixed(3)} over ${new Set(ranking).size} sentences`;
  };
  console.log(`${path}: ${wrong} of ${given.length} sentences are wrong\n  ${line("doubts", doubts)}`);
  if (!options.python) return;
  const ranking = cleanlabRanking(options.python, given, opinions, typesIn(all));
  console.log(`  ${line("cleanlab", ranking.slice(0, new Set(doubts).size))}
  ${line("cleanlab", ranking)}`);
}

/** Its classes are none and the types, as in its own guide to CoNLL-2003. */
function cleanlabRanking(
  python: string,
  given: readonly SentenceInDocument[],
  opinions: readonly TaggerOpinion[],
  types: readonly string[],
): number[] {
  const columns = POSITIONS + types.length;
  const sentences = given.map(({ tokens, entities }, index) => ({
    labels: tokens.map(
      (_, token) => 1 + types.indexOf(entities.find(({ start, end }) => start <= token && token < end)?.type ?? ""),
    ),
    probabilities: opinions[index]!.outside.map((outside, token) => [
      outside,
      ...opinions[index]!.marginals.subarray(token * columns + POSITIONS, (token + 1) * columns),
    ]),
  }));
  const { stdout, stderr, status } = spawnSync(python, [join(__dirname, "cleanlab_side.py")], {
    input: JSON.stringify(sentences),
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout) as number[];
}

void new Command("doubts")
  .argument("<path...>", "corpora, each measured alone")
  .option("--corrected <file>", "the right labels; without it, errors are injected")
  .option("--with <path...>", "the rest of the corpus, which is only learnt from")
  .option("--python <program>", "a Python that has cleanlab, to rank the same probabilities with it")
  .action(async (paths: string[], options: Options) => {
    for (const path of paths) await measure(path, options);
  })
  .parseAsync();
