import { readFileSync } from "node:fs";

const sample = (split: string) => readFileSync(new URL(`../../examples/conll/${split}.conll`, import.meta.url), "utf8");
const firstSentences = (text: string, count: number) => text.split("\n\n").slice(0, count).join("\n\n") + "\n";

/** A slice of the sample, on which an epoch takes a fraction of a second. */
export const tinyCorpus = {
  "train.conll": firstSentences(sample("train"), 70),
  "test.conll": firstSentences(sample("test"), 20),
};
