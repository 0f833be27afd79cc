/** How far people agreed in what they said on their own, whatever was settled afterwards. */
import { getOrCreate, groupBy, sum } from "../base/collections";
import { isWithin, nested, outermost } from "../corpus/nesting";
import { distinctEntities, isStrictlyInside, sameSpan, widthOf, type Entity, type Span } from "../corpus/span";
import type { Decision } from "../decisions/lines";
import { entityOf } from "../decisions/settle";
import type { FileLabels } from "../project/labels";
import type { Agreement, Pair } from "../protocol/agreement";
import { scoreAgreement, type AgreementScores, type Read } from "../scoring/agreement";
import { align, type Side } from "../scoring/alignment";

interface Shared extends Read {
  readonly kind: "blind" | "card" | "span";
}

export function agreementIn(files: readonly FileLabels[]): Agreement {
  const byPair = new Map<string, Shared[]>();
  const inner = files.flatMap((labels) =>
    labels.placement.sentences.map(({ at, decisions }) =>
      decisions.filter((each) => each.verdict === "complete" || isWithin(each, labels.at(at).entities)),
    ),
  );
  for (const decisions of inner) {
    const byAuthor = [...groupBy(independent(decisions), ({ author }) => author)].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const [index, [first, own]] of byAuthor.entries()) {
      for (const [second, other] of byAuthor.slice(index + 1))
        getOrCreate(byPair, JSON.stringify([first, second]), () => []).push(...readByBoth(own, other));
    }
  }
  const pairs = [...byPair.keys()].sort().flatMap((key): Pair[] => {
    const reads = byPair.get(key)!;
    const count = (kind: Shared["kind"]): number => reads.filter((each) => each.kind === kind).length;
    const extent = { cards: count("blind") + count("card"), blind: count("blind"), spans: count("span") };
    return reads.length > 0
      ? [{ authors: JSON.parse(key) as [string, string], ...extent, ...scoreAgreement(reads) }]
      : [];
  });
  const disputes = files.flatMap(({ decidedSentences }) =>
    decidedSentences.map(({ labels }) => labels.disputes.length),
  );
  return { pairs, disputes: sum(disputes) };
}

/** Those about a mention that the author read, and that were no reply to somebody else's reading. */
function independent(decisions: readonly Decision[]): Decision[] {
  const read = decisions.filter(({ inBulk }) => !inBulk);
  const isReply = ({ author, overrules }: Decision): boolean =>
    read.some((other) => other.author !== author && overrules?.includes(other.id));
  const replies = new Set(read.filter(isReply).map(({ step }) => step));
  return read.filter(({ step, blind }) => blind !== undefined || !replies.has(step));
}

function readByBoth(first: readonly Decision[], second: readonly Decision[]): Shared[] {
  const cardOn = (all: readonly Decision[], outer: Span): Decision | undefined => {
    const cards = all.filter((each) => each.verdict === "complete" && sameSpan(each, outer));
    return cards.find(({ blind }) => blind) ?? cards[0];
  };
  const outers = distinctSpans(first.filter((each) => each.verdict === "complete" && cardOn(second, each)));
  const cards = outers.map((outer): Shared => {
    const [one, other] = [cardOn(first, outer)!, cardOn(second, outer)!];
    const kind = one.blind && other.blind ? "blind" : "card";
    return { kind, first: one.inner ?? [], second: other.inner ?? [], candidates: spansIn(widthOf(outer)) - 1 };
  });
  const single = [...first, ...second].filter(
    (each) => each.verdict !== "complete" && !outers.some((outer) => isStrictlyInside(each, outer)),
  );
  const spans = distinctSpans(single).flatMap((span): Shared[] => {
    const [one, other] = [verdictOn(span, first), verdictOn(span, second)];
    // A no to one type is compared only with an answer about that type, or with a no to all.
    const isAnswered = (own: Verdict, others: Verdict): boolean =>
      own.notAs === undefined ||
      others.entities.some(({ type }) => type === own.notAs) ||
      (others.entities.length === 0 && (others.notAs ?? own.notAs) === own.notAs);
    if (!one || !other || !isAnswered(one, other) || !isAnswered(other, one)) return [];
    return [{ kind: "span", first: one.entities, second: other.entities, candidates: 1 }];
  });
  return [...cards, ...spans];
}

interface Verdict {
  readonly entities: Entity[];
  /** All that was said is that the span does not have this type. */
  readonly notAs?: string;
}

/** What one author's decisions make of a span, with their own corrections. Undefined if they never judged it. */
function verdictOn(span: Span, decisions: readonly Decision[]): Verdict | undefined {
  const last = decisions.findLast((each) =>
    each.verdict === "complete" ? isStrictlyInside(span, each) : sameSpan(each, span),
  );
  const affirmed = decisions
    .filter(({ step }) => step === last?.step)
    .flatMap((each) => (each.verdict === "accept" ? [each] : (each.inner ?? [])));
  const entities = distinctEntities(affirmed.filter((each) => sameSpan(each, span)).map(entityOf));
  return last && { entities, notAs: last.typeOnly ? last.type : undefined };
}

/** `f1` is over the inner entities, or over all of them where both copies are flat. */
export interface CopiesPair extends Pair {
  readonly over: "inner" | "all";
  readonly all: AgreementScores;
}

/** Two copies of one text, in any formats, each taken to have been read in full. Their "cards" are the outer entities. */
export function agreementOfCopies(one: Side, other: Side): CopiesPair {
  const stretches = align(one, other);
  const all = scoreAgreement(
    stretches.map(({ gold, predicted, goldTokens }) => ({
      first: gold,
      second: predicted,
      candidates: spansIn(goldTokens.length),
    })),
  );
  const cards = stretches.flatMap(({ gold, predicted, goldTokens }) => {
    // A span that is inner for either side is compared, but an outer one that was merely cut short is not inner.
    const inner = [...nested(gold), ...nested(predicted)];
    const open = new Set([...gold, ...predicted].filter((entity) => inner.some((each) => sameSpan(each, entity))));
    return distinctSpans(outermost([...gold, ...predicted])).flatMap((outer) => {
      const width = goldTokens.filter(({ offset }) => outer.start <= offset && offset < outer.end).length;
      const inside = (side: readonly Entity[]): Entity[] =>
        side.filter((each) => isStrictlyInside(each, outer) && open.delete(each));
      const read = { first: inside(gold), second: inside(predicted), candidates: spansIn(width) - 1 };
      return width > 1 || read.first.length + read.second.length > 0 ? read : [];
    });
  });
  const isFlat = cards.every(({ first, second }) => first.length + second.length === 0);
  const extent = { authors: [one.name, other.name], cards: cards.length, blind: 0, spans: 0 } as const;
  return { ...extent, over: isFlat ? "all" : "inner", ...(isFlat ? all : scoreAgreement(cards)), all };
}

function distinctSpans(spans: readonly Span[]): Span[] {
  return spans.filter((span, index) => spans.findIndex((other) => sameSpan(other, span)) === index);
}

function spansIn(words: number): number {
  return (words * (words + 1)) / 2;
}
