import { basename } from "node:path";
import { UserError } from "../../server/src/base/errors";
import { typesIn } from "../../server/src/corpus/document";
import { Lexicon } from "../../server/src/ranking/lexicon";
import { readStoredRun } from "../../server/src/runs/store";
import { readGold, type GoldSentence } from "../goldCorpus";

/** One split of a run's corpus, with the run's predictions. */
export interface Split {
  readonly name: string;
  readonly sentences: readonly GoldSentence[];
  /** Of the outermost labels: the split's own, the training set's, and both. */
  readonly lexicons: Record<"own" | "training" | "all", Lexicon>;
  readonly types: readonly string[];
}

export async function readSplit(run: string, split: "train" | "dev" | "test"): Promise<Split> {
  const { settings } = readStoredRun(run);
  if (settings[split].length === 0) throw new UserError(`${run} has no ${split} split.`, `Train with --${split}.`);
  const sentences = (await readGold(settings[split], run)).flat();
  const training = split === "train" ? sentences : (await readGold(settings.train)).flat();
  const lexicons = {
    own: Lexicon.from(sentences),
    training: Lexicon.from(training),
    all: Lexicon.from([...training, ...sentences]),
  };
  return { name: basename(run), sentences, lexicons, types: typesIn(training) };
}
