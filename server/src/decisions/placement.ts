import { getOrCreate, sharedEnds } from "../base/collections";
import type { SentenceAddress } from "../corpus/document";
import type { Decision } from "./lines";
import { SentenceKeys, type Documents, type Found } from "./sentenceKeys";

/** The decisions about one sentence, with their spans as they are now, oldest first. */
export interface Placed {
  readonly at: SentenceAddress;
  readonly decisions: readonly Decision[];
}

/** Where the decisions about one file stand in one version of its content. */
export class Placement {
  /** Those whose sentence has gone, or has changed beyond recognition. */
  readonly unplaced: Decision[];
  readonly keys: SentenceKeys;
  private readonly decisions: readonly Decision[];
  private readonly placed: Map<string, Placed>;

  /**
   * @param strays The decisions about each file that no longer exists, which may be this one under its old name.
   * @param earlier Where the words are the same and the log has only grown, only the new decisions cost time.
   */
  constructor(
    documents: Documents,
    own: readonly Decision[],
    strays: readonly (readonly Decision[])[] = [],
    earlier?: Placement,
  ) {
    const keys = (this.keys = earlier?.keys.holdFor(documents) ? earlier.keys : new SentenceKeys(documents));
    keys.lookUp(strays.flat().map(({ sentence }) => sentence.content));
    const isHere = ({ sentence }: Decision): boolean => keys.hasInContext(sentence);
    // A file may have been split, so it takes a whole file's decisions only if most of them are here.
    const adopted = strays.flatMap((all) => (2 * all.filter(isHere).length > all.length ? all : all.filter(isHere)));
    this.decisions = adopted.length > 0 ? [...adopted, ...own].sort(byTime) : own;

    const goesOn =
      earlier?.keys === keys && sharedEnds(earlier.decisions, this.decisions).head === earlier.decisions.length;
    this.placed = new Map(goesOn ? earlier.placed : []);
    this.unplaced = goesOn ? [...earlier.unplaced] : [];
    const added = this.decisions.slice(goesOn ? earlier.decisions.length : 0);
    keys.lookUp(added.map(({ sentence }) => sentence.content));
    const grown = new Map<string, { at: SentenceAddress; decisions: Decision[] }>();
    for (const decision of added) {
      const [at, moved] = this.place(decision) ?? [];
      if (!at) this.unplaced.push(decision);
      else getOrCreate(grown, keyOf(at), () => ({ at, decisions: [...this.about(at)] })).decisions.push(moved!);
    }
    for (const [key, placed] of grown) this.placed.set(key, placed);
  }

  get sentences(): Placed[] {
    return [...this.placed.values()];
  }

  /** Placed or not. */
  get all(): Decision[] {
    return [...this.sentences.flatMap(({ decisions }) => decisions), ...this.unplaced];
  }

  /** The sentences whose decisions differ between two placements in the same words. */
  differencesFrom(other: Placement): SentenceAddress[] {
    const differing: SentenceAddress[] = [];
    this.placed.forEach((placed, key) => other.placed.get(key) !== placed && differing.push(placed.at));
    other.placed.forEach(({ at }, key) => this.placed.has(key) || differing.push(at));
    return differing;
  }

  about(at: SentenceAddress): readonly Decision[] {
    return (this.placed.size > 0 ? this.placed.get(keyOf(at))?.decisions : undefined) ?? NONE;
  }

  place(decision: Decision): [Found, Decision] | undefined {
    const fits = (found: Found, { start, end }: Decision): boolean => start < end && end <= found.tokens.length;
    const exact = this.keys.find(decision.sentence);
    if (exact) return fits(exact, decision) ? [exact, decision] : undefined;

    const corrected = this.keys.findCorrected(decision.sentence, decision);
    const span = corrected?.move(decision);
    if (!corrected || !span) return undefined;
    const inner = decision.inner?.flatMap((entity) => {
      const moved = corrected.move(entity);
      return moved ? [{ ...entity, ...moved }] : [];
    });
    const moved = { ...decision, ...span, inner };
    return inner?.length === decision.inner?.length && fits(corrected.found, moved)
      ? [corrected.found, moved]
      : undefined;
  }
}

const NONE: readonly Decision[] = [];

function keyOf({ documentIndex, sentenceIndex }: SentenceAddress): string {
  return `${documentIndex} ${sentenceIndex}`;
}

export function byTime(a: { time: string }, b: { time: string }): number {
  return a.time < b.time ? -1 : a.time > b.time ? 1 : 0;
}
