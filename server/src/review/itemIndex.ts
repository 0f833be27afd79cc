import { getOrCreate } from "../base/collections";
import type { Assessment, OpenCandidate } from "./assessment";
import { cardItem, patternItem, type Item } from "./items";
import type { OuterEntity } from "./outerEntities";
import type { Pattern } from "./patterns";

interface Members {
  readonly pattern: Pattern;
  readonly candidates: Set<OpenCandidate>;
}

/** All that could be asked about some entities. An item is worked out again only when one of them has changed. */
export class ItemIndex {
  private readonly items = new Map<string, Item>();
  private readonly members = new Map<string, Members>();
  private readonly outdated = new Set<Members>();

  constructor(readonly includes: (entity: OuterEntity) => boolean) {}

  replace(entity: OuterEntity, before: Assessment | undefined, after: Assessment | undefined): void {
    for (const candidate of before?.candidates ?? []) {
      for (const { key } of candidate.patterns) {
        const members = this.members.get(key);
        if (members?.candidates.delete(candidate)) this.outdated.add(members);
      }
    }
    if (!after?.open.length || !this.includes(entity)) return void this.items.delete(entity.key);
    this.items.set(entity.key, cardItem(entity, after));
    for (const candidate of after.candidates) {
      for (const pattern of candidate.patterns) {
        const members = getOrCreate(this.members, pattern.key, () => ({ pattern, candidates: new Set<never>() }));
        members.candidates.add(candidate);
        this.outdated.add(members);
      }
    }
  }

  get(key: string): Item | undefined {
    const members = this.members.get(key);
    if (members && this.outdated.has(members)) this.renew(members);
    return this.items.get(key);
  }

  all(): Iterable<Item> {
    for (const members of this.outdated) this.renew(members);
    return this.items.values();
  }

  private renew(members: Members): void {
    const { pattern, candidates } = members;
    const item = patternItem(pattern, candidates);
    if (item) this.items.set(pattern.key, item);
    else this.items.delete(pattern.key);
    if (candidates.size === 0) this.members.delete(pattern.key);
    this.outdated.delete(members);
  }
}
