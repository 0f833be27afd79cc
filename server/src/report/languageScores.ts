import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../base/collections";
import { originIn } from "../corpus/document";
import { outermost } from "../corpus/nesting";
import { entityKey } from "../corpus/span";
import { mentionsOf, readMentionLists } from "../formats/bsnlp/lists";
import { projectFiles } from "../config/projectFiles";
import { remembering, type FileSource } from "../formats/files";
import { openAnnotated } from "../formats/open";
import { sourceName } from "../protocol/sourceNames";
import { bsnlpTypes, scoreBsnlp, type ListComparison } from "../scoring/bsnlp";
import type { Counts } from "../scoring/counts";
import { scoreByType } from "../scoring/nested";
import type { PlacedComparison } from "./errors";

/** How a run did on the outermost entities of one language or, where none is stated, of one file or folder. */
export interface LanguageScores {
  readonly language: string;
  /** Equal for runs that were scored on the same labels in the same way. */
  readonly fingerprint: string;
  /** Whether the counts are those of BSNLP's strict metric. Otherwise they count spans. */
  readonly strict: boolean;
  readonly byType: ReadonlyMap<string, Counts>;
}

export function scoreLanguages(comparisons: readonly PlacedComparison[]): LanguageScores[] {
  const files = remembering(projectFiles);
  const groups = groupBy(comparisons, languageOrSourceOf);
  return [...groups].map(([key, sentences]) => {
    const language = sourceName(key, [...groups.keys()]);
    const lists = listComparisons(sentences, files);
    const strict = lists !== undefined;
    // A run's target tagset narrows its spans, but not the lists that the strict metric reads.
    const labels = lists?.map(({ gold }) => gold) ?? sentences.map(({ tokens, gold }) => [tokens, gold.map(entityKey)]);
    const fingerprint = createHash("sha256")
      .update(
        labels
          .map((each) => JSON.stringify(each))
          .sort()
          .join(),
      )
      .digest("hex");
    return { language, fingerprint, strict, byType: lists ? strictCounts(lists) : spanCounts(sentences) };
  });
}

function languageOrSourceOf({ documentId, path }: PlacedComparison): string {
  return originIn(documentId)?.language ?? (path.endsWith(".txt") ? dirname(path) : path);
}

function strictCounts(lists: readonly ListComparison[]): Map<string, Counts> {
  return new Map(bsnlpTypes.map((type) => [type, scoreBsnlp(lists, [type]).strict]));
}

function spanCounts(sentences: readonly PlacedComparison[]): Map<string, Counts> {
  const flat = sentences.map(({ gold, predicted }) => ({ gold: outermost(gold), predicted: outermost(predicted) }));
  return new Map(scoreByType(flat).map(([type, { overall }]) => [type, overall]));
}

/** BSNLP scores lists of forms as the text spells them, so it takes the pairs themselves, whole and unchanged. */
function listComparisons(sentences: readonly PlacedComparison[], files: FileSource): ListComparison[] | undefined {
  const lists: ListComparison[] = [];
  for (const [path, scored] of groupBy(sentences, ({ path }) => path)) {
    const isThere = originIn(scored[0]!.documentId) !== undefined && files.read(path) !== undefined;
    const file = isThere ? openAnnotated(path, files, {}) : undefined;
    const document = file?.format === "bsnlp" ? file.documents[0] : undefined;
    const wordsOf = (all: readonly { tokens: readonly string[] }[]): unknown => all.map(({ tokens }) => tokens);
    if (!file || !document || !isDeepStrictEqual(wordsOf(document.sentences), wordsOf(scored))) return undefined;

    const predicted = document.sentences.map((each, index) => ({
      ...each,
      entities: outermost(scored[index]!.predicted),
    }));
    lists.push({
      gold: readMentionLists([file.annotationPath], files).lists[0]?.mentions ?? [],
      predicted: mentionsOf({ ...document, sentences: predicted }),
    });
  }
  return lists;
}
