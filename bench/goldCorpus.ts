import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readLabels } from "../server/src/project/read";
import { flatten, type LabelledSentence } from "../server/src/corpus/document";
import type { Candidate } from "../server/src/corpus/span";
import type { Ranker } from "../server/src/ranking/ranker";
import type { Score } from "../server/src/scoring/counts";
import { scoreNested } from "../server/src/scoring/nested";
import { predictAll } from "../server/src/prediction/predictAll";

const CACHE = join("out", "candidates");

/** A sentence with all of its labels, of which a ranking may see only the outermost. */
export interface GoldSentence extends LabelledSentence {
  readonly predictions?: readonly Candidate[];
}

/** The corpus's documents, or as much of them as holds its first sentences. */
export async function readGold(
  paths: readonly string[],
  model?: string,
  sentences = Infinity,
): Promise<GoldSentence[][]> {
  let left = sentences;
  const documents = readLabels(paths).documents.map((document) => {
    const kept = document.sentences.slice(0, left).map(({ tokens, entities }) => ({ tokens, entities }));
    left -= kept.length;
    return kept;
  });
  const candidates = model === undefined ? [] : await cachedCandidates(documents.flat(), model);
  let index = 0;
  return documents
    .filter((document) => document.length > 0)
    .map((document) => document.map((sentence) => ({ ...sentence, predictions: candidates[index++] })));
}

export async function readSentences(path: string): Promise<LabelledSentence[]> {
  return (await readGold([path])).flat();
}

/** The editor task: the suggestions inside the outermost labels, scored against the hidden inner ones. */
export function scoreSuggestions(sentences: readonly GoldSentence[], ranker: Ranker, withModel: boolean): Score {
  const comparisons = sentences.map((sentence) => ({
    gold: sentence.entities,
    predicted: ranker.suggest(flatten(sentence), { predictions: withModel ? sentence.predictions : undefined }),
  }));
  return scoreNested(comparisons).within;
}

async function cachedCandidates(sentences: readonly LabelledSentence[], model: string): Promise<Candidate[][]> {
  const weights = join(model, "model.safetensors");
  const hash = createHash("sha256").update(existsSync(weights) ? readFileSync(weights) : "");
  const path = join(CACHE, `${hash.update(JSON.stringify(sentences.map(({ tokens }) => tokens))).digest("hex")}.json`);
  if (existsSync(path)) return JSON.parse(readFileSync(path, "utf8")) as Candidate[][];
  const candidates = await predictAll(sentences, { modelDirectory: model, device: "cpu", threads: 1 });
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(path, JSON.stringify(candidates));
  return candidates;
}
