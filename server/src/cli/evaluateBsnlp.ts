import { groupBy } from "../base/collections";
import { UserError } from "../base/errors";
import { projectFiles } from "../config/projectFiles";
import { flatten } from "../corpus/document";
import type { FormatName } from "../formats/annotatedFile";
import { mentionsOf, readMentionLists } from "../formats/bsnlp/lists";
import { counted } from "../formats/wording";
import { bsnlpTypes, scoreBsnlp, type BsnlpScores, type ListComparison, type ListedMention } from "../scoring/bsnlp";
import { alignColumns, percent } from "./columns";
import { readInput, warnAbout } from "./input";

interface Options {
  readonly gold: readonly string[];
  readonly pred: readonly string[];
  readonly json?: boolean;
  readonly format?: FormatName;
}

type Compared = ListComparison & { readonly topic: string; readonly language: string };

interface Breakdown extends BsnlpScores {
  readonly byType: Record<string, BsnlpScores>;
}

export function evaluateBsnlp(options: Options): void {
  const documents = compare(options);
  const by = <Part>(
    all: readonly Compared[],
    key: "topic" | "language",
    score: (part: Compared[]) => Part,
  ): Record<string, Part> =>
    Object.fromEntries(
      [...groupBy(all, (each) => each[key])]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([name, part]) => [name, score(part)]),
    );
  const report = {
    ...breakdown(documents),
    byLanguage: by(documents, "language", breakdown),
    byTopic: by(documents, "topic", (part) => ({ ...breakdown(part), byLanguage: by(part, "language", breakdown) })),
  };
  if (options.json) return console.log(JSON.stringify(report, null, 2));

  const parts = [{ all: report }, report.byLanguage, report.byTopic, report.byType];
  const rows = parts.flatMap((part) =>
    Object.entries<BsnlpScores>(part).map(([name, { strict, relaxedExact, relaxedPartial }]) => [
      name,
      ...[strict, relaxedExact, relaxedPartial].flatMap(({ precision, recall, f1 }) =>
        [precision, recall, f1].map(percent),
      ),
    ]),
  );
  const header = ["strict", "relaxed exact", "relaxed partial"].flatMap((metric) => [`${metric} P`, "R", "F1"]);
  console.log(alignColumns([["", ...header], ...rows]));
}

function breakdown(documents: readonly Compared[]): Breakdown {
  const byType = Object.fromEntries(bsnlpTypes.map((type) => [type, scoreBsnlp(documents, [type])]));
  return { ...scoreBsnlp(documents), byType };
}

/** Unlike the official evaluator, which skips it, a gold document with no response counts as all missed. */
function compare(options: Options): Compared[] {
  const { lists, problems } = readMentionLists(options.gold, projectFiles);
  warnAbout(problems);
  if (lists.length === 0) {
    throw new UserError(`${options.gold.join(", ")} holds no BSNLP annotation files.`, 'Give the "annotated" folder.');
  }
  const responses = readResponses(options);
  const missing = lists.filter(({ id }) => !responses.has(id));
  if (missing.length === lists.length) {
    throw new UserError(
      `No document of ${options.pred.join(", ")} is among the gold ones, such as ${lists[0]!.id}.`,
      "Documents are matched by topic, language and id.",
    );
  }
  const extra = responses.size - (lists.length - missing.length);
  if (missing.length > 0) {
    console.error(
      `warning: no response for ${counted(missing.length, "gold document")}, such as ${missing[0]!.id}: counted as all missed.`,
    );
  }
  if (extra > 0) console.error(`warning: no gold labels for ${counted(extra, "predicted document")}: ignored.`);
  return lists.map(({ id, topic, language, mentions }) => ({
    topic,
    language,
    gold: mentions,
    predicted: responses.get(id) ?? [],
  }));
}

/** A submission's lists, or else predictions with spans, which are listed per document. */
function readResponses({ pred, format }: Options): Map<string, readonly ListedMention[]> {
  const { lists, problems } = readMentionLists(pred, projectFiles);
  if (lists.length > 0) {
    warnAbout(problems);
    return new Map(lists.map(({ id, mentions }) => [id, mentions]));
  }
  // The shared task lists outermost mentions only.
  const { documents } = readInput(pred, { format, acceptScored: true });
  return new Map(documents.map((each) => [each.id, mentionsOf({ ...each, sentences: each.sentences.map(flatten) })]));
}
