/** Sets runs beside the first under the paper's decoding, and says how far the choice of test documents could move each gap. */
import { Command } from "commander";
import { groupBy } from "../server/src/base/collections";
import { UserError } from "../server/src/base/errors";
import { isWithin } from "../server/src/corpus/nesting";
import { widthOf, type Entity } from "../server/src/corpus/span";
import { Random } from "../server/src/models/random";
import { decoderOf } from "../server/src/runs/ranking";
import { readScored } from "../server/src/runs/store";
import { scoreOf, totalOf, type Counts } from "../server/src/scoring/counts";
import { scoreNested } from "../server/src/scoring/nested";
import { runProgram } from "./program";
import { quantile } from "./quantile";

const RESAMPLES = 2000;
const LEAST_DOCUMENTS = 20;

const PARTS: Readonly<Record<string, (entity: Entity, gold: readonly Entity[]) => boolean>> = {
  within: isWithin,
  out: (entity, gold) => !isWithin(entity, gold),
  "out, one word": (entity, gold) => !isWithin(entity, gold) && widthOf(entity) === 1,
  "out, wider": (entity, gold) => !isWithin(entity, gold) && widthOf(entity) > 1,
};

runProgram(
  new Command("npm run bench:compare --").argument("<runs...>", "finished runs with the same test set").action(compare),
);

function compare(runs: readonly string[]): void {
  const counts = runs.map(countsByDocument);
  if (new Set(counts.map(([documents]) => documents!.map(({ gold }) => gold).join())).size > 1) {
    throw new UserError("These runs were scored on different labels.", "Compare runs with the same test set.");
  }
  const rows = counts.map((parts, run) => {
    const cells = Object.keys(PARTS).map((name, part): [string, string] => {
      const f1 = f1Of(parts[part]!).toFixed(1);
      return [name, run === 0 ? f1 : `${f1} (${gapInterval(parts[part]!, counts[0]![part]!)})`];
    });
    return [runs[run]!, Object.fromEntries(cells)] as const;
  });
  console.log("F1, with the 95% interval of its lead over the first run:");
  console.table(Object.fromEntries(rows));
}

/** For each part, each document's counts. */
function countsByDocument(run: string): Counts[][] {
  const decode = decoderOf(run, "paper");
  const sentences = readScored(run).map((sentence) => ({
    ...sentence,
    predicted: decode(sentence.tokens, sentence.candidates),
  }));
  const documents = [...groupBy(sentences, ({ path, documentId }) => `${path}\n${documentId}`).values()];
  if (documents.length < LEAST_DOCUMENTS) {
    const cause = `${run} was scored on fewer than ${LEAST_DOCUMENTS} documents, too few to draw from.`;
    throw new UserError(cause, "Use a test set that marks where its documents start.");
  }
  return Object.values(PARTS).map((belongs) =>
    documents.map((document) => {
      const comparisons = document.map(({ gold, predicted }) => ({
        gold: gold.filter((entity) => belongs(entity, gold)),
        predicted: predicted.filter((entity) => belongs(entity, gold)),
      }));
      return scoreNested(comparisons).overall;
    }),
  );
}

/** A paired bootstrap: both runs are scored on the same draw of documents. */
function gapInterval(ours: readonly Counts[], first: readonly Counts[]): string {
  const random = new Random("bootstrap");
  const gaps = Array.from({ length: RESAMPLES }, () => {
    const drawn = ours.map(() => random.below(ours.length));
    return f1Of(drawn.map((index) => ours[index]!)) - f1Of(drawn.map((index) => first[index]!));
  });
  return [0.025, 0.975].map((share) => quantile(gaps, share).toFixed(1)).join(" to ");
}

function f1Of(documents: readonly Counts[]): number {
  return 100 * scoreOf(totalOf(documents)).f1;
}
