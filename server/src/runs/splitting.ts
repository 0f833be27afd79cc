import { existsSync } from "node:fs";
import { join } from "node:path";
import { readStored, writeStored } from "../base/storedJson";
import type { LabelledSentence } from "../corpus/document";
import { Splitter } from "../corpus/rawText/splitter";
import { learnWordModel, wordModelSchema } from "../corpus/rawText/wordModel";

const VERSION = 1;
const FILE = "splitting.json";

/** Learns how the training sentences were cut into tokens. */
export function saveRunSplitting(directory: string, sentences: readonly LabelledSentence[]): void {
  writeStored(join(directory, FILE), VERSION, learnWordModel(sentences), 0);
}

/** Cuts raw text as the run's training data was cut. A run that stored nothing on that gets the general rules. */
export function splitterOf(directory: string): Splitter {
  const path = join(directory, FILE);
  const remedy = "Restore the file from a copy, or train the run again.";
  return new Splitter(existsSync(path) ? readStored(path, VERSION, wordModelSchema, remedy) : undefined);
}
