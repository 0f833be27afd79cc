import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, UserError } from "../base/errors";
import { jsonOf, readStored, writeStored } from "../base/storedJson";
import { writeWhole } from "../base/writing";
import type { RunMetrics, ScoredSentence, SpanVector } from "../protocol/runs";
import type { Lesson } from "../ranking/learner";
import { Lexicon } from "../ranking/lexicon";

const VERSION = 1;
const METRICS = "metrics.json";
const SCORED = "scored.jsonl";
const VECTORS = "vectors.jsonl";
const LEXICON = "lexicon.json";
const LESSONS = "lessons.jsonl";
const REMEDY = "Restore the file from a copy, or train the run again.";

const number = z.number();
const score = z.object({
  precision: number,
  recall: number,
  f1: number,
  correct: number,
  predicted: number,
  gold: number,
});
const scores = z.object({ within: score, out: score, overall: score });
const metricsSchema: z.ZodType<RunMetrics> = z.object({
  split: z.enum(["test", "dev"]),
  scores: z.object({ default: scores, paper: scores }),
  dev: z.object({ default: scores, paper: scores }).optional(),
  bestEpoch: number,
  trainingSeconds: number,
});

export interface Results {
  readonly metrics: RunMetrics;
  readonly scored: readonly ScoredSentence[];
  readonly vectors: readonly SpanVector[];
}

export function saveResults(directory: string, { metrics, scored, vectors }: Results): void {
  writeLines(join(directory, SCORED), scored);
  writeLines(join(directory, VECTORS), vectors);
  // Last, because its presence promises the others.
  writeStored(join(directory, METRICS), VERSION, metrics);
}

export function readMetrics(directory: string): RunMetrics | undefined {
  const path = join(directory, METRICS);
  return existsSync(path) ? readStored(path, VERSION, metricsSchema, REMEDY) : undefined;
}

export function readScoredSentences(directory: string, count: number): ScoredSentence[] {
  return parseFile(join(directory, SCORED), (text) => {
    const scored = parseLines<ScoredSentence>(text, ["tokens", "gold", "candidates"]);
    if (scored.length !== count) throw new Error(`it has ${scored.length} of the ${count} sentences that were scored`);
    return scored;
  });
}

export function readSpanVectors(directory: string): SpanVector[] {
  return parseFile(join(directory, VECTORS), (text) => parseLines<SpanVector>(text, ["vector"]));
}

export function saveRunLexicon(directory: string, lexicon: Lexicon): void {
  writeWhole(join(directory, LEXICON), JSON.stringify(lexicon));
}

/** The lexicon of the run's training labels. */
export function readRunLexicon(directory: string): Lexicon {
  return parseFile(join(directory, LEXICON), (text) => Lexicon.fromJSON(JSON.parse(text)));
}

export function saveRunLessons(directory: string, lessons: readonly Lesson[]): void {
  if (lessons.length > 0) writeLines(join(directory, LESSONS), lessons);
}

/** What the review had taught when the run was made. None for a run on flat labels. */
export function readRunLessons(directory: string): Lesson[] {
  const path = join(directory, LESSONS);
  return existsSync(path) ? parseFile(path, (text) => parseLines<Lesson>(text, ["words", "accepted", "rejected"])) : [];
}

function writeLines(path: string, items: readonly unknown[]): void {
  writeWhole(path, items.map((item) => JSON.stringify(item) + "\n").join(""));
}

/** @param lists The fields that each line must have a list in. A whole schema would slow a sweep's report down. */
function parseLines<T>(text: string, lists: readonly (keyof T)[]): T[] {
  return text.split("\n").flatMap((line, index) => {
    if (!line) return [];
    const item = jsonOf(line) as T | undefined;
    if (!item || !lists.every((field) => Array.isArray(item[field]))) throw new Error(`line ${index + 1} is damaged`);
    return [item];
  });
}

function parseFile<T>(path: string, parse: (text: string) => T): T {
  try {
    return parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${messageOf(error)}.`, REMEDY);
  }
}
