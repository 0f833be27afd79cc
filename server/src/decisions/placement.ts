import { getOrCreate } from "../base/collections";
import type { Decision } from "./lines";
import { SentenceKeys, type Documents, type Found } from "./sentenceKeys";

/** Where the decisions about one file stand in one version of its content. */
export class Placement {
  /** With their spans as they are now, oldest first. */
  readonly bySentence = new Map<Found, Decision[]>();
  /** Those whose sentence has gone, or has changed beyond recognition. */
  readonly unplaced: Decision[] = [];
  readonly keys: SentenceKeys;

  /** @param strays The decisions about each file that no longer exists, which may be this one under its old name. */
  constructor(documents: Documents, own: readonly Decision[], strays: readonly (readonly Decision[])[] = []) {
    const keys = (this.keys = new SentenceKeys(documents));
    keys.lookUp([own, ...strays].flat().map(({ sentence }) => sentence.content));
    const isHere = ({ sentence }: Decision): boolean => keys.hasInContext(sentence);
    // A file may have been split, so it takes a whole file's decisions only if most of them are here.
    const adopted = strays.flatMap((all) => (2 * all.filter(isHere).length > all.length ? all : all.filter(isHere)));
    const canonical = new Map<string, Found>();
    for (const decision of adopted.length > 0 ? [...adopted, ...own].sort(byTime) : own) {
      const placed = this.place(decision);
      if (!placed) {
        this.unplaced.push(decision);
        continue;
      }
      const [found, moved] = placed;
      const sentence = getOrCreate(canonical, `${found.documentIndex} ${found.sentenceIndex}`, () => found);
      getOrCreate(this.bySentence, sentence, () => []).push(moved);
    }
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

export function byTime(a: { time: string }, b: { time: string }): number {
  return a.time < b.time ? -1 : a.time > b.time ? 1 : 0;
}
