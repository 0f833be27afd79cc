import { EventEmitter } from "node:events";
import { between, firstIndexWhere, sameItems, sharedEnds, withMiddle } from "../base/collections";
import type { LabelledSentence, SentenceAddress } from "../corpus/document";
import { outermost } from "../corpus/nesting";
import { sameEntity } from "../corpus/span";
import type { SentenceLabels } from "../decisions/settle";
import type { AnnotatedFile } from "../formats/annotatedFile";
import { sameSentence, type FileLabels } from "./labels";
import type { Project } from "./project";
import type { Split } from "./splits";

/** A sentence of a corpus. It lasts as long as its words and its outermost labels, which are its `entities`. */
export interface CorpusSentence extends LabelledSentence {
  /** The file that holds its text. */
  readonly path: string;
  readonly split: Split;
  at: SentenceAddress;
  labels: SentenceLabels;
}

/** What one file's change has done to a corpus. */
export interface CorpusChange {
  readonly removed: readonly CorpusSentence[];
  readonly added: readonly CorpusSentence[];
  /** Only their inner labels or their decisions differ. */
  readonly relabelled: readonly CorpusSentence[];
}

interface Member {
  readonly labels: FileLabels;
  readonly split: Split;
  readonly sentences: CorpusSentence[];
}

/** Files that share their types, their lexicon and their review. */
export class Corpus extends EventEmitter<{ change: [CorpusChange]; load: [] }> {
  private readonly byPath = new Map<string, AnnotatedFile>();
  private readonly members = new Map<string, Member>();
  private readonly typeCounts = new Map<string, number>();
  private readonly tasks = new Set<Promise<void>>();

  constructor(readonly project: Project) {
    super();
  }

  /** In the order of their paths. */
  get files(): AnnotatedFile[] {
    return [...this.byPath.keys()].sort().map((path) => this.byPath.get(path)!);
  }

  /** As of the last `update`. */
  get sentences(): CorpusSentence[] {
    return [...this.members.keys()].sort().flatMap((path) => this.members.get(path)!.sentences);
  }

  /** How many labels each type has as of the last `update`, commonest first. */
  get types(): Map<string, number> {
    return new Map([...this.typeCounts].filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]));
  }

  /** Settles when every file has been read. Until then the corpus holds what has been so far. */
  get loaded(): Promise<void> {
    return this.tasks.size === 0 ? Promise.resolve() : Promise.all(this.tasks).then(() => this.loaded);
  }

  /** Makes `loaded` wait for this too. */
  loadWith(task: Promise<void>): void {
    const tracked = task.then(() => {
      this.tasks.delete(tracked);
      this.emit("load");
    });
    this.tasks.add(tracked);
  }

  /** Adds a file or takes its new reading. That costs nothing until the next `update`. */
  put(file: AnnotatedFile): void {
    this.byPath.set(file.textPath, file);
  }

  remove(textPath: string): void {
    this.byPath.delete(textPath);
  }

  /** Takes in what edits and decisions have changed, and tells the listeners of those sentences alone. */
  update(): void {
    for (const [path, { sentences }] of this.members) {
      if (this.byPath.has(path)) continue;
      this.members.delete(path);
      this.announce({ removed: sentences, added: [], relabelled: [] });
    }
    for (const labels of this.project.labelsOfEach([...this.byPath.values()])) {
      const known = this.members.get(labels.file.textPath);
      const split = this.project.splitOf(labels.file);
      if (known?.labels !== labels || known.split !== split) this.renew(labels, split, known);
    }
  }

  private renew(labels: FileLabels, split: Split, known: Member | undefined): void {
    const path = labels.file.textPath;
    const change = { removed: [], added: [], relabelled: [] } as Record<keyof CorpusChange, CorpusSentence[]>;
    const renewed = (twin: CorpusSentence | undefined, at: SentenceAddress, now: SentenceLabels): CorpusSentence => {
      if (twin?.split !== split || !hasSameOutermost(twin, now)) {
        if (twin) change.removed.push(twin);
        change.added.push({ path, split, at, labels: now, tokens: now.tokens, entities: outermost(now.entities) });
        return change.added.at(-1)!;
      }
      if (twin.labels.history !== now.history || !sameSentence(twin.labels, now)) {
        this.countTypes(twin.labels, -1);
        this.countTypes(now, +1);
        change.relabelled.push(twin);
      }
      [twin.at, twin.labels] = [at, now];
      return twin;
    };

    let sentences = known?.sentences ?? [];
    const changed = known?.split === split ? labels.changesSince(known.labels) : undefined;
    for (const at of changed ?? []) {
      const isFromHere = ({ documentIndex, sentenceIndex }: SentenceAddress): boolean =>
        (documentIndex - at.documentIndex || sentenceIndex - at.sentenceIndex) >= 0;
      const index = firstIndexWhere(sentences.length, (each) => isFromHere(sentences[each]!.at));
      sentences[index] = renewed(sentences[index], sentences[index]!.at, labels.at(at));
    }
    if (!changed) {
      const now = labels.file.documents.flatMap((document, documentIndex) =>
        document.sentences.map((_, sentenceIndex) => {
          const at = { documentIndex, sentenceIndex };
          return { at, labels: labels.at(at) };
        }),
      );
      let twins: readonly (CorpusSentence | undefined)[] = sentences;
      // Sentences that have come or gone put the others out of step.
      if (twins.length !== now.length) {
        const ends = sharedEnds<{ labels: SentenceLabels }>(sentences, now, (a, b) => sameSentence(a.labels, b.labels));
        change.removed = between(sentences, ends);
        twins = withMiddle(twins, ends, Array<undefined>(between(now, ends).length));
      }
      sentences = now.map((each, index) => renewed(twins[index], each.at, each.labels));
    }
    this.members.set(path, { labels, split, sentences });
    this.announce(change);
  }

  private announce(change: CorpusChange): void {
    for (const { labels } of change.removed) this.countTypes(labels, -1);
    for (const { labels } of change.added) this.countTypes(labels, +1);
    if (change.removed.length + change.added.length + change.relabelled.length > 0) this.emit("change", change);
  }

  private countTypes({ entities }: SentenceLabels, change: number): void {
    for (const { type } of entities) this.typeCounts.set(type, (this.typeCounts.get(type) ?? 0) + change);
  }
}

function hasSameOutermost(sentence: CorpusSentence, labels: SentenceLabels): boolean {
  if (sameSentence(sentence.labels, labels)) return true;
  return (
    sameItems(sentence.tokens, labels.tokens) && sameItems(sentence.entities, outermost(labels.entities), sameEntity)
  );
}
