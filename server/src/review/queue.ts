import { topBy } from "../base/collections";
import { Turns } from "../base/turns";
import type { Rule } from "../corpus/rules";
import type { Ranker } from "../ranking/ranker";
import { assess, openMentionsOf, type Assessment } from "./assessment";
import { ItemIndex } from "./itemIndex";
import { entitiesOf, type Item } from "./items";
import type { OuterEntities, OuterEntity } from "./outerEntities";
import type { Suggester } from "./suggester";

/** Each answer has so many spans weighed again, entity by entity in turn: more at first, when one answer changes much. */
const [MOST_WEIGHED, FEWEST_WEIGHED, SETTLING_ANSWERS] = [3000, 1000, 30];
/** Before the first question. The commonest entities come first, and the others follow with the answers. */
const FIRST_WEIGHED = 10_000;
/** The next question is sought among so many that were the best when they were last weighed. */
const CONTENDERS = 12;

export interface QueueFilter {
  readonly entity: (entity: OuterEntity) => boolean;
  readonly item: (item: Item) => boolean;
}

interface Weighed extends Assessment {
  readonly revision: number;
  readonly round: number;
}

/** Cards, groups and frames in one order, by their worth. */
export class Queue {
  private readonly weighed = new Map<OuterEntity, Weighed>();
  private waiting: OuterEntity[] = [];
  private index: ItemIndex | undefined;
  private ranker: Ranker | undefined;
  private rules: readonly Rule[] = [];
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
    const { rules } = corpus.project.config;
    const isNew = this.ranker !== ranker || JSON.stringify(this.rules) !== JSON.stringify(rules);
    if (!isNew && changed.size === 0) return;
    [this.ranker, this.rules] = [ranker, rules];
    this.round++;
    if (isNew) [this.index, this.waiting] = [undefined, []];
    if (isNew) this.weighed.clear();
    // An entity that has gone may have come again under the same key.
    for (const entity of changed) if (entity.mentions.length === 0) this.set(entity, undefined);
    for (const entity of isNew ? [] : changed) if (entity.mentions.length > 0) this.current(entity);
    changed.clear();
    const share = Math.min(1, SETTLING_ANSWERS / this.round);
    this.weighNext(isNew ? FIRST_WEIGHED : Math.max(FEWEST_WEIGHED, MOST_WEIGHED * share));
  }

  /** Something other than an answer has changed the scores: a model has read more. */
  rescore(): void {
    this.round++;
    this.weighNext(FIRST_WEIGHED);
  }

  /** Weighs the entities that never have been, a few at a time, so that `all` holds up no answer. */
  async weighRest(): Promise<void> {
    const turns = new Turns();
    for (const entity of this.entities.byKey.values()) {
      if (this.weighed.has(entity)) continue;
      this.current(entity);
      if (turns.isOver) await turns.next();
    }
  }

  /** Every entity, as it stood when it was last weighed or, with `exactly`, as it stands now. */
  all(exactly = false): ReadonlyMap<OuterEntity, Assessment> {
    for (const entity of this.entities.byKey.values()) if (exactly || !this.weighed.has(entity)) this.current(entity);
    return this.weighed;
  }

  current(entity: OuterEntity): Assessment {
    if (!this.isCurrent(entity)) {
      const known = this.weighed.get(entity);
      const open = known?.revision === entity.revision ? known.open : openMentionsOf(entity);
      const assessment = assess(entity, open, this.suggester, this.rules, this.threshold);
      this.set(entity, { ...assessment, revision: entity.revision, round: this.round });
    }
    return this.weighed.get(entity)!;
  }

  /** The best first, each brought up to date. No two are about the same entity. */
  *items(filter: QueueFilter): Generator<Item> {
    const taken = new Set<OuterEntity>();
    const passed = new Set<string>();
    const isWanted = (item: Item): boolean =>
      !passed.has(item.key) && filter.item(item) && !entitiesOf(item).some((entity) => taken.has(entity));
    for (let hasAll = false; ;) {
      const top = this.best(CONTENDERS, filter, isWanted);
      if (top.length === 0) {
        if (hasAll) return;
        this.all();
        hasAll = true;
      }
      let best: Item | undefined;
      for (const { key, worth } of top) {
        if (best && best.worth >= worth) break;
        const item = this.find(key, filter);
        if (!item || !isWanted(item)) passed.add(key);
        else if (!best || item.worth > best.worth) best = item;
      }
      if (!best) continue;
      for (const entity of entitiesOf(best)) taken.add(entity);
      yield best;
    }
  }

  /** The question with this key as it stands now, if there is still something to ask. */
  find(key: string, filter: QueueFilter): Item | undefined {
    for (;;) {
      const item = this.indexFor(filter).get(key);
      const stale = item ? entitiesOf(item).filter((entity) => !this.isCurrent(entity)) : [];
      if (stale.length === 0) return item;
      for (const entity of stale) this.current(entity);
    }
  }

  /** The errors that so many actions are expected to mend, leaving aside what they teach. */
  mendedBy(actions: number, filter: QueueFilter): number {
    const taken = new Set<OuterEntity>();
    let mended = 0;
    for (const item of this.best(5 * actions, filter, filter.item)) {
      if (entitiesOf(item).some((entity) => taken.has(entity))) continue;
      if ((actions -= item.actions) < 0) break;
      for (const entity of entitiesOf(item)) taken.add(entity);
      mended += item.mends;
    }
    return mended;
  }

  private best(count: number, filter: QueueFilter, isWanted: (item: Item) => boolean): Item[] {
    return topBy(this.indexFor(filter).all(), count, ({ worth }) => worth, isWanted);
  }

  private indexFor(filter: QueueFilter): ItemIndex {
    if (this.index?.includes !== filter.entity) {
      this.index = new ItemIndex(filter.entity);
      for (const [entity, weighed] of this.weighed) this.index.replace(entity, undefined, weighed);
    }
    return this.index;
  }

  private isCurrent(entity: OuterEntity): boolean {
    const known = this.weighed.get(entity);
    return known?.round === this.round && known.revision === entity.revision;
  }

  private set(entity: OuterEntity, weighed: Weighed | undefined): void {
    this.index?.replace(entity, this.weighed.get(entity), weighed);
    if (weighed) this.weighed.set(entity, weighed);
    else this.weighed.delete(entity);
  }

  private weighNext(spans: number): void {
    const { byKey } = this.entities;
    for (let left = byKey.size; left > 0 && spans > 0; left--) {
      if (this.waiting.length === 0)
        this.waiting = [...byKey.values()].reverse().sort((a, b) => a.mentions.length - b.mentions.length);
      const entity = this.waiting.pop()!;
      const isOpen = entity.mentions.length > 0 && this.current(entity).open.length > 0;
      spans -= isOpen ? this.suggester.ranker.candidatesIn(entity).spans.length : 1;
    }
  }
}
