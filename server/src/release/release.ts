import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { groupBy, sum } from "../base/collections";
import { UserError } from "../base/errors";
import { requireEmptyFolder, writeFolder } from "../base/writing";
import { sentencesOf, spanText, type Document } from "../corpus/document";
import { fingerprintOf } from "../corpus/fingerprint";
import { entitySchema, parseLines } from "../decisions/lines";
import { counted } from "../formats/wording";
import type { LabelledFile } from "../project/read";
import { splitNames } from "../project/splits";
import type { Review } from "../review/review";
import { cardOf, cardWithText, type Splits } from "./card";
import { asLines, recordsOf, withoutText, type ReleasedSentence } from "./records";

const CARD = "README.md";

export interface ReleaseOptions {
  readonly out: string;
  /** Adds the suggestions that still stand. */
  readonly predicted?: boolean;
  /** False writes positions and checksums only. */
  readonly text?: boolean;
}

/** Writes a corpus as a dataset to publish, wholly or not at all. Returns what it holds, in words. */
export function release(
  files: readonly LabelledFile[],
  review: Review,
  { out, predicted = false, text = true }: ReleaseOptions,
): string {
  requireEmptyFolder(out); // An older release has a card that its author has filled in.
  const bySplit = groupBy(files, ({ split }) => split);
  const splits: Splits = new Map(
    splitNames.flatMap((split) => {
      const records = (bySplit.get(split) ?? []).flatMap((file) =>
        recordsOf(file, predicted ? review.suggester : undefined),
      );
      return records.length > 0 ? [[split, text ? records : records.map(withoutText)] as const] : [];
    }),
  );
  const decided = files.flatMap(({ labels }) => labels.decidedSentences.map((each) => each.labels));
  const estimate = review.estimateOf(predicted);
  const card = cardOf(splits, {
    name: basename(resolve(out)),
    estimate,
    blindAnswers: review.status().blindAnswers,
    authors: [...new Set(decided.flatMap(({ decisions }) => decisions.map(({ author }) => author)))].sort(),
    disputed: sum(decided.flatMap(({ disputes }) => disputes.map(({ entities }) => entities.length))),
    unplaced: sum(files.map(({ labels }) => labels.placement.unplaced.length)),
    discontinuous: sum(
      files.flatMap(({ documents }) => sentencesOf(documents).map(({ discontinuous }) => discontinuous.length)),
    ),
  });
  write(out, splits, card);
  const sizes = [...splits].map(([split, { length }]) => `${counted(length, "sentence")} of ${split}`).join(", ");
  const quality = estimate
    ? `Its inner entities have an estimated F1 of ${(100 * estimate.f1.value).toFixed(0)}, ${predicted ? "with" : "without"} the suggestions that nobody has reviewed.`
    : "Its quality has not been measured: blind cards do that.";
  return `Wrote ${sizes} to ${out}. ${quality} Fill in the licence in ${CARD}.`;
}

const recordSchema = z.object({ doc_id: z.string(), checksum: z.string(), entities: z.array(entitySchema.loose()) });

/** Gives a release without text the words of the recipient's own copy of the corpus. */
export function overlay(folder: string, documents: readonly Document[], out: string): string {
  requireEmptyFolder(out);
  const byChecksum = new Map(
    documents.flatMap((document) =>
      document.sentences.map((sentence) => [fingerprintOf(sentence), { document, sentence }]),
    ),
  );
  const card = existsSync(join(folder, CARD)) ? readFileSync(join(folder, CARD), "utf8") : "";
  const absent = splitNames.find(
    (split) => card.includes(`path: ${split}.jsonl`) && !existsSync(join(folder, `${split}.jsonl`)),
  );
  if (absent)
    throw new UserError(`${folder} lacks ${absent}.jsonl, which its ${CARD} lists.`, "Get the whole release.");
  const present = splitNames.filter((split) => existsSync(join(folder, `${split}.jsonl`)));
  const splits: Splits = new Map(
    present.map((split) => {
      const path = join(folder, `${split}.jsonl`);
      const { lines, problems } = parseLines(readFileSync(path, "utf8"), path, recordSchema, Infinity);
      if (problems[0])
        throw new UserError(
          `${path}:${problems[0].line} is no line of a release without text.`,
          "Name a folder that `release --no-text` wrote.",
        );
      if (lines.length === 0) throw new UserError(`${path} is empty.`, "Get the release again.");
      const lost = lines.filter(({ checksum }) => !byChecksum.has(checksum));
      if (lost[0]) {
        throw new UserError(
          `Your files lack ${counted(lost.length, "sentence")} of ${path}, the first in the document ${lost[0].doc_id}.`,
          "Give the files of all splits, in the edition and tokenisation that the release was made from.",
        );
      }
      const records = lines.map(({ doc_id, checksum, entities }) => {
        const { document, sentence } = byChecksum.get(checksum)!;
        const { tokens } = sentence;
        if (entities.some(({ start, end }) => start >= end || end > tokens.length))
          throw new UserError(
            `${path} is damaged: an entity of ${doc_id} does not fit its sentence.`,
            "Get the release again.",
          );
        return {
          doc_id,
          tokens,
          entities: entities.map((each) => ({ ...each, text: spanText(document, sentence, each) })),
        };
      });
      return [split, records as unknown as ReleasedSentence[]];
    }),
  );
  if (splits.size === 0)
    throw new UserError(`${folder} holds no release.`, "Name a folder that `release --no-text` wrote.");
  write(out, splits, cardWithText(card, splits));
  return `Wrote ${counted([...splits.values()].flat().length, "sentence")} to ${out}.`;
}

function write(out: string, splits: Splits, card: string): void {
  writeFolder(
    out,
    new Map([...[...splits].map(([split, records]) => [`${split}.jsonl`, asLines(records)] as const), [CARD, card]]),
  );
}
