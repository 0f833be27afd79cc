/** Are flat scores SeqScore's? Takes a column file, spoils its tags at random, and has both programs score the result. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { alignColumns, percent } from "../server/src/cli/columns";
import { flatten } from "../server/src/corpus/document";
import type { SchemeName } from "../server/src/corpus/schemes";
import { writeColumns } from "../server/src/formats/conll/write";
import { Losses } from "../server/src/formats/convert/output";
import { readCorpus } from "../server/src/formats/readCorpus";

const ONE_TAG_IN = 20;

/** Our scheme, SeqScore's name for it, and its repair of illegal transitions. `discard` is our `--strict`. */
const cases = [
  ["IOB1", "IOB", "conlleval"],
  ["IOB2", "BIO", "conlleval"],
  ["IOB2", "BIO", "discard"],
] as const;

/** Right, predicted and gold entities by type. */
type Counts = Record<string, [number, number, number]>;

interface Scores {
  readonly overall: { readonly correct: number; readonly predicted: number; readonly gold: number };
}

const [path] = process.argv.slice(2);
if (!path) throw new Error("Usage: npm run bench:seqscore -- FILE, with `seqscore` from PyPI on the PATH");
const folder = mkdtempSync(join(tmpdir(), "nestling-seqscore-"));
const [gold, predicted] = [join(folder, "gold.conll"), join(folder, "predicted.conll")];
const run = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });

/** Any tag may replace any other, so many transitions come out illegal. */
function perturbed(text: string): string {
  const random = xoroshiro128plus(1);
  const tag = /(?<!-DOCSTART-)\t\S+$/gm;
  const tags = [...new Set(text.match(tag))];
  return text.replace(tag, (own) =>
    uniformInt(random, 1, ONE_TAG_IN) === 1 ? tags[uniformInt(random, 0, tags.length - 1)]! : own,
  );
}

function ours(strict: SchemeName | undefined): Counts {
  const options = ["--gold", gold, "--pred", predicted, "--json", ...(strict ? ["--strict", strict] : [])];
  const all = JSON.parse(run(process.execPath, "dist/cli.js", "evaluate", ...options)) as Scores & { byType: object };
  const rows = Object.entries<Scores>({ ALL: all, ...all.byType });
  return Object.fromEntries(
    rows.map(([type, { overall }]) => [type, [overall.correct, overall.predicted, overall.gold]]),
  );
}

function theirs(labels: string, repair: string): Counts {
  const options = ["--reference", gold, "--labels", labels, "--repair-method", repair, "--score-format", "delim"];
  const rows = run("seqscore", "score", "--quiet", ...options, predicted)
    .trim()
    .split("\n")
    .slice(1);
  return Object.fromEntries(
    rows.map((row) => {
      const [type, , , , reference, found, right] = row.split("\t");
      return [type!, [Number(right), Number(found), Number(reference)]];
    }),
  );
}

const documents = readCorpus([path]).documents.map((each) => ({ ...each, sentences: each.sentences.map(flatten) }));
const rows = cases.map(([scheme, labels, repair]) => {
  const text = writeColumns(documents, { scheme, layers: "pipes" }, new Losses());
  writeFileSync(gold, text);
  writeFileSync(predicted, perturbed(text));
  const both = [ours(repair === "discard" ? scheme : undefined), theirs(labels, repair)];
  const isEqual = JSON.stringify(both[0]) === JSON.stringify(both[1]);
  if (!isEqual) process.exitCode = 1;
  const cells = both.flatMap(({ ALL }) => [ALL!.join(" / "), percent((2 * ALL![0]) / (ALL![1] + ALL![2]))]);
  return [`${scheme}, ${repair}`, ...cells, isEqual ? "yes" : "NO"];
});
rmSync(folder, { recursive: true });
console.log(alignColumns([["Right / predicted / gold", "Nestling", "F1", "SeqScore", "F1", "Equal by type"], ...rows]));
