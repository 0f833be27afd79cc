import { sentencesOf, type LabelledSentence } from "../../corpus/document";
import { sameEntity } from "../../corpus/span";
import type { AnnotatedFile, Problem } from "../../formats/annotatedFile";
import { LabelIndex } from "../../formats/consistency";
import { Lexicon } from "../../review/lexicon";
import { Palette } from "./palette";

/** Files that share their types and their lexicon, as they stand in the editor. */
export class Corpus {
  readonly lexicon = new Lexicon();
  /** Settles when every file has been read. Until then the corpus holds those read so far. */
  loaded: Promise<void> = Promise.resolve();
  readonly palette = new Palette();
  private readonly members = new Map<string, { file: AnnotatedFile; counted: LabelledSentence[] }>();
  private readonly labelIndex = new LabelIndex();
  private readonly typeCounts = new Map<string, number>();

  get files(): AnnotatedFile[] {
    return [...this.members.values()].map(({ file }) => file);
  }

  /** How many entities each type has, commonest first. */
  get types(): Map<string, number> {
    return new Map([...this.typeCounts].filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]));
  }

  problemsOf(file: AnnotatedFile): readonly Problem[] {
    return [...file.problems, ...this.labelIndex.problemsOf(file)];
  }

  /** Adds a file or takes its new reading. Only the stretch of sentences that differs is counted again. */
  put(file: AnnotatedFile): void {
    const known = this.members.get(file.textPath);
    if (known?.file === file) return;
    const before = known?.counted ?? [];
    const after = sentencesOf(file.documents);
    const shorter = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < shorter && sameLabels(before[head]!, after[head]!)) head++;
    while (head + tail < shorter && sameLabels(before.at(-1 - tail)!, after.at(-1 - tail)!)) tail++;

    // Bare copies, because a whole sentence would keep its version of the file in memory.
    const added = after.slice(head, after.length - tail).map(({ tokens, entities }) => ({ tokens, entities }));
    this.count(before.slice(head, before.length - tail), added);
    const counted = before.slice(0, head).concat(added, before.slice(before.length - tail));
    if (known) this.labelIndex.remove(known.file);
    this.labelIndex.add(file);
    this.members.set(file.textPath, { file, counted });
  }

  remove(textPath: string): void {
    const known = this.members.get(textPath);
    if (!known) return;
    this.count(known.counted, []);
    this.labelIndex.remove(known.file);
    this.members.delete(textPath);
  }

  private count(removed: readonly LabelledSentence[], added: readonly LabelledSentence[]): void {
    this.lexicon.replace(removed, added);
    const tally = (sentences: readonly LabelledSentence[], change: number): void => {
      for (const { entities } of sentences) {
        for (const { type } of entities) this.typeCounts.set(type, (this.typeCounts.get(type) ?? 0) + change);
      }
    };
    tally(removed, -1);
    tally(added, +1);
  }
}

function sameLabels(a: LabelledSentence, b: LabelledSentence): boolean {
  return sameItems(a.tokens, b.tokens, Object.is) && sameItems(a.entities, b.entities, sameEntity);
}

function sameItems<Item>(a: readonly Item[], b: readonly Item[], same: (a: Item, b: Item) => boolean): boolean {
  return a === b || (a.length === b.length && a.every((item, index) => same(item, b[index]!)));
}
