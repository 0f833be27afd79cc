/** How a place in the corpus travels to the panel, and back. */
import { UserError } from "../../base/errors";
import { contains, overlaps, type Entity } from "../../corpus/span";
import type { Excerpt, Target } from "../../protocol/reviewPanel";
import type { Decision } from "../../review/decisionLines";
import { contentOf } from "../../review/sentenceKeys";
import { placeAt, type Mention, type Place } from "../places";
import type { Workspace } from "../workspace/workspace";
import type { Source } from "./corpusReview";

const CONTEXT_TOKENS = 10;

export function targetOf({ file, at, sentence }: Place, { start, end, type }: Entity): Target {
  return { path: file.textPath, at, content: contentOf(sentence), entity: { start, end, type } };
}

/** @throws UserError when the sentence is no longer the one that the panel showed. */
export function mentionsAt<T extends Target>(workspace: Workspace, targets: readonly T[]): (Mention & T)[] {
  const files = new Map([...new Set(targets.map(({ path }) => path))].map((path) => [path, workspace.fileAt(path)]));
  return targets.map((target) => {
    const { path, at, content, entity } = target;
    const file = files.get(path);
    const place = file && placeAt(file, at);
    const fits = place && 0 <= entity.start && entity.start < entity.end && entity.end <= place.sentence.tokens.length;
    if (fits && contentOf(place.sentence) === content) return { ...target, ...place };
    throw new UserError("The text has changed since this was shown, so nothing was done.", "Decide again.");
  });
}

/** Some words on each side of the outermost entity around it, never cutting a label in two. */
export function excerptOf({ sentence: { tokens, entities }, decided }: Source, entity: Entity): Excerpt {
  const labels = [...entities, ...decided.accepted];
  const outermost = labels.find((label) => contains(label, entity)) ?? entity;
  const near = { start: outermost.start - CONTEXT_TOKENS, end: outermost.end + CONTEXT_TOKENS };
  const touched = [near, ...labels.filter((label) => overlaps(label, near))];
  const start = Math.max(0, Math.min(...touched.map(({ start }) => start)));
  const end = Math.max(...touched.map(({ end }) => end));
  return {
    firstToken: start,
    tokens: tokens.slice(start, end),
    continues: end < tokens.length,
    labels: labels.filter((label) => contains({ start, end }, label)),
  };
}

/** "kim accepted LOC, sam rejected LOC". */
export function describeSides(sides: readonly Decision[]): string {
  return sides.map(({ author, verdict, type }) => `${author} ${verdict}ed ${type}`).join(", ");
}
