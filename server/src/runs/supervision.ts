/** What a run may learn from a sentence's labels and decisions, and what it may be scored against. */
import type { LabelledSentence } from "../corpus/document";
import { isWithin, nested, outermost } from "../corpus/nesting";
import { sameSpan, widthOf, type Entity, type Span } from "../corpus/span";
import type { Decision } from "../decisions/lines";
import type { SentenceLabels } from "../decisions/settle";
import { provenanceOf } from "../project/labels";
import type { RunRequest, Supervision } from "../protocol/runs";
import type { Lesson } from "../ranking/learner";
import { Lessons } from "../review/lessons";
import { renamed } from "./tagset";

export interface TrainingSentence extends LabelledSentence {
  /** Spans that are known to be no entity. */
  readonly rejected?: readonly Entity[];
  /** Outer entities in which all that has no label is known to be no entity. */
  readonly complete?: readonly Span[];
  /** The inner labels, rejections and complete entities that nobody read, and rejections of one type. They count for less. */
  readonly inBulk?: readonly Span[];
  /** At and inside these, no unlabelled span is trained on, whatever γ is. */
  readonly withheld?: readonly Span[];
}

/** Disputed spans stay unknown. So does the inside of an audited entity, so that the audit can judge the run. */
export function supervised(
  { tokens, entities }: LabelledSentence,
  labels: SentenceLabels,
  supervision: Supervision,
): TrainingSentence {
  const audited = labels.decisions.filter(({ blind }) => blind && !blind.stood);
  const withheld = listed([...audited, ...labels.disputes.flatMap((dispute) => dispute.entities)]);
  if (supervision === "flat") return { tokens, entities: outermost(entities), withheld };
  const isUsable = (span: Span): boolean => !isWithin(span, audited);
  const complete = labels.complete.filter((span) => !audited.some((each) => sameSpan(each, span)));
  const rejected = labels.rejected.filter(isUsable);
  const wasRead = (span: Span): boolean =>
    labels.decisions.some(
      (each) => !each.inBulk && (sameSpan(each, span) || (each.verdict === "complete" && isWithin(span, [each]))),
    );
  // A span that is not of one type may yet be of another.
  const isVague = (each: Decision): boolean => each.typeOnly === true && !isWithin(each, complete);
  const inBulk = labels.decisions.filter(
    (each) => (each.inBulk && !wasRead(each)) || (isVague(each) && rejected.some((span) => sameSpan(span, each))),
  );
  return {
    tokens,
    entities: entities.filter(isUsable),
    rejected: rejected.length > 0 ? rejected : undefined,
    complete: listed(complete),
    inBulk: listed(inBulk),
    withheld,
  };
}

/** Whether a review has given these sentences some inner labels but not all, which makes them no gold to score against. */
export function isPartlyReviewed(sentences: readonly SentenceLabels[]): boolean {
  const origins = new Set(
    sentences.flatMap((labels) => nested(labels.entities).map((label) => provenanceOf(label, labels))),
  );
  const isComplete = ({ entities, complete }: SentenceLabels): boolean =>
    outermost(entities).every((outer) => widthOf(outer) === 1 || complete.some((span) => sameSpan(span, outer)));
  return origins.size > 0 && !origins.has("original") && !sentences.every(isComplete);
}

export function lessonsIn(sentences: readonly SentenceLabels[], rename: RunRequest["rename"] = {}): Lesson[] {
  const lessons = new Lessons();
  for (const labels of sentences) lessons.set(labels, labels);
  return lessons.current().map((lesson) => ({
    ...lesson,
    type: Object.hasOwn(rename, lesson.type) ? rename[lesson.type]! : lesson.type,
    accepted: renamed(lesson.accepted, rename),
    rejected: renamed(lesson.rejected, rename),
  }));
}

function listed(spans: readonly Span[]): Span[] | undefined {
  return spans.length > 0 ? spans.map(({ start, end }) => ({ start, end })) : undefined;
}
