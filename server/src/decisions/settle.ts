import { sameItems } from "../base/collections";
import type { LabelledSentence } from "../corpus/document";
import { hasEntity, crosses, distinctEntities, isStrictlyInside, overlaps, sameEntity, sameSpan } from "../corpus/span";
import type { Entity, ScoredEntity, Span } from "../corpus/span";
import type { Decision } from "./lines";

/** Decisions that contradict each other and were made unawares. None counts until somebody decides again. */
export interface Dispute {
  /** What at least one side takes for an entity and another does not. */
  readonly entities: readonly Entity[];
  readonly sides: readonly Decision[];
}

/** A sentence as its file holds it, with the decisions applied. `entities` are its labels. */
export interface SentenceLabels extends LabelledSentence {
  /** Rejected spans. No label has the span of one. */
  readonly rejected: readonly (Entity & Pick<Decision, "typeOnly">)[];
  /** The outer entities of which all that is inside is known. */
  readonly complete: readonly Span[];
  readonly disputes: readonly Dispute[];
  /** Those that stand, and those in dispute. Oldest first. */
  readonly decisions: readonly Decision[];
  /** Also those that were overruled since. */
  readonly history: readonly Decision[];
  /** What the file gives with a score. These are suggestions, and no labels. */
  readonly scored?: readonly ScoredEntity[];
}

const NONE: readonly never[] = [];

export function undecided({ tokens, entities }: LabelledSentence): SentenceLabels {
  return { tokens, entities, rejected: NONE, complete: NONE, disputes: NONE, decisions: NONE, history: NONE };
}

/** Where the corpus and a decision disagree, the corpus is right. */
export function settle({ tokens, entities: written }: LabelledSentence, logged: readonly Decision[]): SentenceLabels {
  const isInForce = (decision: Decision): boolean =>
    !isTiedToCorpus(decision) || hasEntity(written, decision) === (decision.verdict === "accept");
  // To add or remove one entity amends a complete answer, and leaves the rest of it standing.
  const displaces = (later: Decision, earlier: Decision): boolean =>
    overrules(later, earlier) && (earlier.verdict !== "complete" || later.verdict === "complete");
  const overruled = new Set<Decision>();
  for (const later of logged.toReversed()) {
    if (!later.overrules || !(overruled.has(later) || isInForce(later))) continue;
    for (const earlier of logged) if (displaces(later, earlier)) overruled.add(earlier);
  }
  const current = logged.filter((decision) => !overruled.has(decision));
  // A merge can keep only one of two changes that clash, and the other's author has not changed their mind.
  const clashes = (lost: Decision, kept: Decision): boolean =>
    (kept.inCorpus === true || (lost.verdict === "accept" && kept.verdict === "accept")) &&
    lost.author !== kept.author &&
    isInForce(kept) &&
    !overrules(lost, kept) &&
    opposed(lost, kept, current);
  const live = current.filter((one) => isInForce(one) || current.some((other) => clashes(one, other)));

  const disputes = disputesAmong(live, written);
  const disputed = disputes.flatMap(({ entities }) => entities);
  const accepted = live.filter((one) => one.verdict === "accept" && !isTiedToCorpus(one)).map(entityOf);
  const all = distinctEntities([...written, ...accepted]).filter((entity) => !hasEntity(disputed, entity));
  const entities = sameItems(all, written) ? written : all;
  const rejections = live.filter(({ verdict }) => verdict === "reject");
  const holds = ({ verdict, inner = [], ...outer }: Decision): boolean =>
    verdict !== "complete" ||
    (entities.some((label) => sameSpan(label, outer)) &&
      inner.every(
        (entity) => hasEntity(entities, entity) || hasEntity(rejections, entity) || hasEntity(disputed, entity),
      ));
  const decisions = live.filter(holds);
  const isClear = (span: Span): boolean => !disputed.some((entity) => overlaps(entity, span));
  return {
    tokens,
    entities,
    rejected: distinctEntities(rejections.map((each) => ({ ...entityOf(each), typeOnly: each.typeOnly }))).filter(
      (span) => !hasEntity(disputed, span) && !entities.some((label) => sameSpan(label, span)),
    ),
    complete: decisions.filter((decision) => decision.verdict === "complete" && isClear(decision)).map(entityOf),
    disputes,
    decisions,
    history: logged.filter((decision) => overruled.has(decision) || decisions.includes(decision)),
  };
}

function isTiedToCorpus({ inCorpus, confirms }: Decision): boolean {
  return inCorpus === true || confirms === true;
}

export type Claim = Pick<Decision, "verdict" | "start" | "end" | "type" | "inner">;

/**
 * Whether the two cannot both be right.
 * @param others Two entities may cross or share a span where a whole answer among these has them both.
 */
export function opposed(a: Claim, b: Claim, others: readonly Claim[]): boolean {
  return contested(a, b, others).length > 0;
}

function contested(a: Claim, b: Claim, others: readonly Claim[]): Entity[] {
  const affirmed = (one: Claim): readonly Entity[] => (one.verdict === "accept" ? [one] : (one.inner ?? NONE));
  const denies = (one: Claim, entity: Entity): boolean => {
    if (one.verdict === "reject") return sameEntity(one, entity);
    if (one.verdict === "complete") return isStrictlyInside(entity, one) && !hasEntity(affirmed(one), entity);
    const clashes = crosses(one, entity) || (sameSpan(one, entity) && one.type !== entity.type);
    return clashes && !others.some(({ inner }) => inner && hasEntity(inner, one) && hasEntity(inner, entity));
  };
  return [...affirmed(a).filter((entity) => denies(b, entity)), ...affirmed(b).filter((entity) => denies(a, entity))];
}

function disputesAmong(decisions: readonly Decision[], written: readonly Entity[]): Dispute[] {
  // What a complete answer said of an entity no longer counts once its author, or anybody, has amended that.
  const isAmended = (one: Decision, entity: Entity): boolean =>
    one.verdict === "complete" && decisions.some((later) => overrules(later, one) && sameSpan(later, entity));
  // A blind answer that misses a label which the corpus came with does not put that label in doubt.
  const isOriginal = (entity: Entity): boolean =>
    written.some((label) => sameEntity(label, entity)) &&
    !decisions.some((one) => one.verdict === "accept" && sameEntity(one, entity));
  let disputes: Dispute[] = [];
  for (const [index, a] of decisions.entries()) {
    for (const b of decisions.slice(index + 1)) {
      if (a.step === b.step || a.isMerged || b.isMerged || !overlaps(a, b) || overrules(a, b) || overrules(b, a))
        continue;
      const entities = contested(a, b, decisions).filter(
        (each) => !isAmended(a, each) && !isAmended(b, each) && !isOriginal(each),
      );
      if (entities.length === 0) continue;
      const touches = (other: Dispute): boolean =>
        other.entities.some((one) => entities.some((entity) => overlaps(one, entity)));
      const joined = [...disputes.filter(touches), { entities: entities.map(entityOf), sides: [a, b] }];
      const merged = {
        entities: distinctEntities(joined.flatMap((each) => each.entities)),
        sides: [...new Set(joined.flatMap(({ sides }) => sides))],
      };
      disputes = [...disputes.filter((other) => !touches(other)), merged];
    }
  }
  return disputes;
}

function overrules(later: Decision, earlier: Decision): boolean {
  return later.overrules?.includes(earlier.id) ?? false;
}

export function entityOf({ start, end, type }: Entity): Entity {
  return { start, end, type };
}

/** "kim accepted LOC: Oslo; sam left it out". */
export function describeDispute({ sides, entities }: Dispute, tokens: readonly string[]): string {
  const name = ({ start, end, type }: Entity): string => `${type}: ${tokens.slice(start, end).join(" ")}`;
  const stance = (side: Decision): string[] => {
    if (side.verdict !== "complete") return [`${side.verdict}ed ${name(side)}`];
    return entities.map(
      (each) => `${side.inner?.some((own) => sameEntity(own, each)) ? "accepted" : "left out"} ${name(each)}`,
    );
  };
  return [...new Set(sides.flatMap((side) => stance(side).map((said) => `${side.author} ${said}`)))].join("; ");
}
