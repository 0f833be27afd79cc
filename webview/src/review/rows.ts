/** A page as rows that the user corrects, and the answers that they come to. */
import type { Answer, Example, Question } from "../../../server/src/protocol/questions";
import type { Correction } from "../../../server/src/protocol/reviewPanel";
import { compareEntities, sameEntity, sameSpan, type Entity, type Span } from "../../../server/src/protocol/spans";

export type Corrections = Readonly<Record<string, Correction>>;

/** A card or a dispute is one row, and a group or frame one for each example. */
export interface Row {
  /** It names the very mention, so that a correction never lands on another. */
  readonly id: string;
  readonly question: Question;
  readonly index: number;
  readonly example: Example;
}

export function rowsOf(question: Question): Row[] {
  return question.examples.slice(0, isPattern(question) ? undefined : 1).map((example, index) => {
    const id = JSON.stringify([question.id, example.doc_id, example.tokens, example.outer.start]);
    return { id, question, index, example };
  });
}

export function isPattern({ kind }: Question): boolean {
  return kind === "group" || kind === "frame";
}

export function isCard({ kind }: Question): boolean {
  return kind === "card" || kind === "blind";
}

export function innerOf({ id, example }: Row, corrections: Corrections): readonly Entity[] {
  return (
    (corrections[id] as Entity[] | undefined) ?? example.proposed.map(({ start, end, type }) => ({ start, end, type }))
  );
}

export function isRight({ id, example }: Row, corrections: Corrections): boolean {
  return (corrections[id] as boolean | undefined) ?? example.proposed[0]!.score >= 0.5;
}

/** Undefined for a dispute in which no side has been chosen. */
export function answerTo(question: Question, corrections: Corrections): Answer | undefined {
  const rows = rowsOf(question);
  if (isCard(question)) return { inner: innerOf(rows[0]!, corrections) };
  if (!isPattern(question))
    return rows[0]!.id in corrections ? { side: corrections[rows[0]!.id] as number } : undefined;
  const verdicts = rows.map((row) => isRight(row, corrections));
  const accept = 2 * verdicts.filter(Boolean).length >= verdicts.length;
  return { accept, except: verdicts.flatMap((verdict, index) => (verdict === accept ? [] : index)) };
}

/** Gives the span this type in place of any other, or takes it away again. */
export function toggled(inner: readonly Entity[], entity: Entity): Entity[] {
  const others = inner.filter((other) => !sameSpan(other, entity));
  return inner.some((other) => sameEntity(other, entity)) ? others : [...others, entity].sort(compareEntities);
}

/** Without the entity on just these words, or else the narrowest one over them. */
export function without(inner: readonly Entity[], { start, end }: Span): Entity[] {
  const [narrowest] = inner
    .filter((each) => each.start <= start && end <= each.end)
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  return inner.filter((each) => each !== narrowest);
}
