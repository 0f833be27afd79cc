import { getOrCreate, sum } from "../base/collections";
import type { Ranker } from "../ranking/ranker";
import { assess, type Assessment, type OpenCandidate } from "./assessment";
import type { OuterEntities, OuterEntity } from "./outerEntities";
import { patternsOf, type Pattern } from "./patterns";
import type { Suggester } from "./suggester";

export const MOST_EXAMPLES = 5;

/** What an answer teaches about other entities, in units of what it mends in one mention. */
const TEACHING = 1.5;
/** A card also shows what no candidate foresaw, and is the only way to a complete entity. */
const CARD_BONUS = 1.2;
/** The share of the errors in unseen mentions that a pattern's answer mends. */
const UNSEEN_SHARE = 0.5;

/** Each answer has so many spans weighed again, entity by entity in turn: more at first, when one answer changes much. */
const [MOST_WEIGHED, FEWEST_WEIGHED, SETTLING_ANSWERS] = [3000, 1000, 30];
/** Before the first question. The commonest entities come first, and the others follow with the answers. */
const FIRST_WEIGHED = 10_000;
/** The order is made anew after so many answers. In between, only its top is brought up to date. */
const [ANSWERS_PER_ORDER, TOP] = [6, 12];

/** Something to ask: a card, or a pattern with the candidates that it shows and those that it covers unseen. */
export type Item = {
  readonly key: string;
  readonly mends: number;
  readonly actions: number;
  readonly worth: number;
} & (
  | { readonly entity: OuterEntity }
  | { readonly pattern: Pattern; readonly shown: readonly OpenCandidate[]; readonly unseen: readonly OpenCandidate[] }
);

export interface QueueFilter {
  readonly entity: (entity: OuterEntity) => boolean;
  readonly item: (item: Item) => boolean;
}

interface Weighed extends Assessment {
  readonly revision: number;
  readonly round: number;
  /** For each candidate. */
  readonly patterns: readonly (readonly Pattern[])[];
}

/** Cards, groups and frames in one order: by the errors that an answer is expected to mend, for each action. */
export class Queue {
  private readonly weighed = new Map<OuterEntity, Weighed>();
  private turns: OuterEntity[] = [];
  private order: { filter: QueueFilter; round: number; items: Item[] } | undefined;
  private ranker: Ranker | undefined;
  private rules: unknown;
  /** Goes up with each change to the corpus or its decisions. */
  private round = 0;

  constructor(
    private readonly entities: OuterEntities,
    private readonly suggester: Suggester,
    private readonly threshold?: number,
  ) {}

  /** Takes in what has changed, at the cost of that and of a bounded share of the rest. */
  update(): void {
    const { changed } = this.entities;
    const { ranker, corpus } = this.suggester;
    const rules = JSON.stringify(corpus.project.config.rules);
    const isNew = this.ranker !== ranker || this.rules !== rules;
    if (!isNew && changed.size === 0) return;
    [this.ranker, this.rules] = [ranker, rules];
    this.round++;
    if (isNew) [this.order, this.turns] = [undefined, []];
    if (isNew) this.weighed.clear();
    for (const entity of isNew ? [] : changed) {
      if (entity.mentions.length > 0) this.current(entity);
      else this.weighed.delete(entity);
    }
    changed.clear();
    this.weighNext(
      isNew
        ? FIRST_WEIGHED
        : Math.max(FEWEST_WEIGHED, (MOST_WEIGHED * SETTLING_ANSWERS) / Math.max(this.round, SETTLING_ANSWERS)),
    );
  }

  /** Something other than an answer has changed the scores: a model has read more. */
  rescore(): void {
    this.round++;
    this.order = undefined;
    this.weighNext(FIRST_WEIGHED);
  }

  /** Every entity, as it stood when it was last weighed or, with `exactly`, as it stands now. */
  all(exactly = false): ReadonlyMap<OuterEntity, Assessment> {
    for (const entity of this.entities.byKey.values()) if (exactly || !this.weighed.has(entity)) this.current(entity);
    return this.weighed;
  }

  current(entity: OuterEntity): Weighed {
    const known = this.weighed.get(entity);
    if (known?.round === this.round && known.revision === entity.revision) return known;
    const assessment = assess(entity, this.suggester, this.suggester.corpus.project.config.rules, this.threshold);
    const patterns = assessment.candidates.map((candidate) => patternsOf(entity, candidate));
    const weighed = { ...assessment, patterns, revision: entity.revision, round: this.round };
    this.weighed.set(entity, weighed);
    return weighed;
  }

  /** The best first, each brought up to date. No two are about the same entity. */
  *items(filter: QueueFilter): Generator<Item> {
    const isFresh =
      this.order?.filter === filter && this.round - this.order.round < Math.min(ANSWERS_PER_ORDER, this.round / 5);
    const taken = new Set<OuterEntity>();
    const given = new Set<string>();
    for (const attempt of isFresh ? ["kept", "anew", "whole"] : ["anew", "whole"]) {
      if (attempt === "whole") this.all();
      if (attempt !== "kept") this.order = { filter, round: this.round, items: this.ordered(filter) };
      const { items } = this.order!;
      for (let next = 0, top: Item[] = []; ;) {
        top = top.flatMap((item) => this.renewed(item, taken) ?? []);
        while (top.length < TOP && next < items.length) {
          const item = this.renewed(items[next]!, taken);
          if (item && filter.item(item) && !given.has(item.key)) top.push(item);
          next++;
        }
        const best = top.sort((a, b) => b.worth - a.worth).shift();
        if (!best) break;
        for (const entity of entitiesOf(best)) taken.add(entity);
        given.add(best.key);
        yield best;
      }
    }
  }

  /** The question with this key, if there is still something to ask. */
  find(key: string, filter: QueueFilter): Item | undefined {
    if (this.order?.filter !== filter) this.order = { filter, round: this.round, items: this.ordered(filter) };
    const item = this.order.items.find((each) => each.key === key);
    return item && this.renewed(item, new Set());
  }

  /** The errors that so many actions are expected to mend, leaving aside what they teach. */
  mendedBy(actions: number, filter: QueueFilter): number {
    const taken = new Set<OuterEntity>();
    let mended = 0;
    for (const item of this.order?.filter === filter ? this.order.items : this.ordered(filter)) {
      if (entitiesOf(item).some((entity) => taken.has(entity))) continue;
      if ((actions -= item.actions) < 0) break;
      for (const entity of entitiesOf(item)) taken.add(entity);
      mended += item.mends;
    }
    return mended;
  }

  private weighNext(spans: number): void {
    const { byKey } = this.entities;
    for (let left = byKey.size; left > 0 && spans > 0; left--) {
      if (this.turns.length === 0)
        this.turns = [...byKey.values()].reverse().sort((a, b) => a.mentions.length - b.mentions.length);
      const entity = this.turns.pop()!;
      const isOpen = entity.mentions.length > 0 && this.current(entity).open.length > 0;
      spans -= isOpen ? this.suggester.ranker.candidatesIn(entity).spans.length : 1;
    }
  }

  private ordered(filter: QueueFilter): Item[] {
    const items: Item[] = [];
    const members = new Map<string, { pattern: Pattern; candidates: OpenCandidate[] }>();
    for (const [entity, weighed] of this.weighed) {
      if (weighed.open.length === 0 || !filter.entity(entity)) continue;
      items.push(cardItem(entity, weighed));
      weighed.candidates.forEach((candidate, index) => {
        for (const pattern of weighed.patterns[index]!)
          getOrCreate(members, pattern.key, () => ({ pattern, candidates: [] })).candidates.push(candidate);
      });
    }
    for (const { pattern, candidates } of members.values()) {
      const item = patternItem(pattern, candidates);
      if (item) items.push(item);
    }
    return items.filter(filter.item).sort((a, b) => b.worth - a.worth);
  }

  private renewed(item: Item, taken: ReadonlySet<OuterEntity>): Item | undefined {
    if ("entity" in item) {
      const weighed = taken.has(item.entity) ? undefined : this.current(item.entity);
      return weighed?.open.length ? cardItem(item.entity, weighed) : undefined;
    }
    const { pattern, shown, unseen } = item;
    const stillIn = (entity: OuterEntity): OpenCandidate[] => {
      const { candidates, patterns } = this.current(entity);
      return candidates.filter((_, index) => patterns[index]!.some(({ key }) => key === pattern.key));
    };
    const members = new Set(
      [...shown, ...unseen.slice(0, pattern.generalises ? Infinity : 3 * MOST_EXAMPLES)].map(({ entity }) => entity),
    );
    return patternItem(pattern, [...members].filter((entity) => !taken.has(entity)).flatMap(stillIn));
  }
}

export function entitiesOf(item: Item): OuterEntity[] {
  if ("entity" in item) return [item.entity];
  return [...item.shown, ...(item.pattern.generalises ? item.unseen : [])].map(({ entity }) => entity);
}

function cardItem(entity: OuterEntity, { open, risk }: Assessment): Item {
  const actions = 1 + 0.8 * risk;
  return {
    key: entity.key,
    entity,
    mends: risk * open.length,
    actions,
    worth: (CARD_BONUS * risk * (open.length + TEACHING)) / actions,
  };
}

function patternItem(pattern: Pattern, candidates: readonly OpenCandidate[]): Item | undefined {
  const gainOf = ({ error, score, mentions }: OpenCandidate): number =>
    error * mentions + TEACHING * 2 * score * (1 - score);
  const shown: OpenCandidate[] = [];
  const unseen: OpenCandidate[] = [];
  const textOf = ({ entity, start, end }: OpenCandidate): string => entity.words.slice(start, end).join(" ");
  for (const candidate of candidates.toSorted((a, b) => gainOf(b) - gainOf(a))) {
    // Examples vary: in a group by their outer entity, and in a frame by their filler too.
    const isVaried =
      shown.length < MOST_EXAMPLES &&
      shown.every(
        (other) =>
          other.entity !== candidate.entity && (pattern.kind === "group" || textOf(other) !== textOf(candidate)),
      );
    (isVaried ? shown : unseen).push(candidate);
  }
  // A frame with one filler is a group.
  if (shown.length < (pattern.kind === "frame" ? 2 : 1)) return undefined;
  const right = sum(shown.map(({ score }) => score));
  const actions = 1 + (0.7 * Math.min(right, shown.length - right) * (shown.length - 1)) / shown.length;
  const beyond = pattern.generalises ? UNSEEN_SHARE * sum(unseen.map(({ error, mentions }) => error * mentions)) : 0;
  const mends = sum(shown.map(({ error, mentions }) => error * mentions)) + beyond;
  return {
    key: pattern.key,
    pattern,
    shown,
    unseen,
    mends,
    actions,
    worth: (sum(shown.map(gainOf)) + beyond) / actions,
  };
}
