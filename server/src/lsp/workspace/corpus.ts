import { setImmediate as nextTurn } from "node:timers/promises";
import { between, sameItems, sharedEnds, withMiddle } from "../../base/collections";
import { sentencesOf, type LabelledSentence } from "../../corpus/document";
import { sameEntity } from "../../corpus/span";
import type { AnnotatedFile, Problem } from "../../formats/annotatedFile";
import { LabelIndex } from "../../formats/consistency";
import { Lexicon } from "../../review/lexicon";
import { contentOf } from "../../review/sentenceKeys";
import type { Place } from "../places";
import { Palette } from "./palette";

/** A file of up to so many sentences is counted before it is shown. */
const SENTENCES_AT_ONCE = 500;

/** Few, because a message takes several turns to get in or out. */
const SENTENCES_PER_TURN = 25;

/** Files that share their types and their lexicon, as they stand in the editor. */
export class Corpus {
  readonly palette = new Palette();
  /** As it was when `lexicon` was last asked for. An edit can cost it a pass over the corpus, too much for each key. */
  readonly laggingLexicon = new Lexicon();
  /** `counted` has each document's sentences as the lexicon knows them, which may be from an earlier reading. */
  private readonly members = new Map<string, { file: AnnotatedFile; counted: LabelledSentence[][] }>();
  private readonly labelIndex = new LabelIndex();
  private readonly typeCounts = new Map<string, number>();
  /** What edits have done since the lexicon was last brought up to date. */
  private readonly edited = { removed: new Set<LabelledSentence>(), added: new Set<LabelledSentence>() };
  /** The sentences of a large new file, which is shown first and then counted a few at a time. */
  private readonly backlog = new Set<LabelledSentence>();
  private readonly tasks = new Set<Promise<void>>();

  constructor(private readonly onDidLoad: () => void) {}

  get files(): AnnotatedFile[] {
    return [...this.members.values()].map(({ file }) => file);
  }

  /** How many entities each type has, commonest first. */
  get types(): Map<string, number> {
    return new Map([...this.typeCounts].filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]));
  }

  get lexicon(): Lexicon {
    const { removed, added } = this.edited;
    this.laggingLexicon.replace([...removed], [...added]);
    removed.clear();
    added.clear();
    return this.laggingLexicon;
  }

  /** Settles when every file has been read and counted. Until then the corpus holds what has been so far. */
  get loaded(): Promise<void> {
    return this.tasks.size === 0 ? Promise.resolve() : Promise.all(this.tasks).then(() => this.loaded);
  }

  /** Makes `loaded` wait for this too. */
  loadWith(task: Promise<void>): void {
    const tracked = task.then(() => {
      this.tasks.delete(tracked);
      this.onDidLoad();
    });
    this.tasks.add(tracked);
  }

  /** Those of the whole file, and the labels in these places that differ from the rest of the corpus. */
  problemsOf(file: AnnotatedFile, places: readonly Place[]): readonly Problem[] {
    if (this.backlog.size > 0) return file.problems;
    return [...file.problems, ...this.labelIndex.problemsOf(file, places)];
  }

  /** Adds a file or takes its new reading. Only the stretch of sentences that differs is counted again. */
  put(file: AnnotatedFile): void {
    const known = this.members.get(file.textPath);
    if (known?.file === file) return;
    const lists = known?.counted ?? [];
    const sameDocuments = sharedEnds(known?.file.documents ?? [], file.documents);
    const documents = between(file.documents, sameDocuments);
    const before = between(lists, sameDocuments).flat();
    const after: LabelledSentence[] = sentencesOf(documents);
    const same = sharedEnds(before, after, sameLabels);

    const added = between(after, same);
    this.uncount(between(before, same));
    this.countTypes(added, +1);
    if (known) this.count(added);
    else this.countInTurns(added);

    const renewed = withMiddle(before, same, added);
    let end = 0;
    const byDocument = documents.map(({ sentences }) => renewed.slice(end, (end += sentences.length)));
    this.members.set(file.textPath, { file, counted: withMiddle(lists, sameDocuments, byDocument) });
  }

  remove(textPath: string): void {
    this.uncount(this.members.get(textPath)?.counted.flat() ?? []);
    this.members.delete(textPath);
  }

  private count(sentences: readonly LabelledSentence[]): void {
    this.labelIndex.add(sentences);
    for (const sentence of sentences) if (!this.edited.removed.delete(sentence)) this.edited.added.add(sentence);
  }

  private uncount(sentences: readonly LabelledSentence[]): void {
    this.countTypes(sentences, -1);
    const counted = sentences.filter((sentence) => !this.backlog.delete(sentence));
    this.labelIndex.remove(counted);
    for (const sentence of counted) if (!this.edited.added.delete(sentence)) this.edited.removed.add(sentence);
  }

  private countInTurns(sentences: readonly LabelledSentence[]): void {
    const countNew = (some: readonly LabelledSentence[]): void => {
      this.labelIndex.add(some);
      this.laggingLexicon.add(some);
      // The first decision needs every sentence's fingerprint, and should not have to wait for them.
      for (const sentence of some) contentOf(sentence);
    };
    const workOff = async (): Promise<void> => {
      for (let start = 0; start < sentences.length; start += SENTENCES_PER_TURN) {
        await nextTurn();
        countNew(sentences.slice(start, start + SENTENCES_PER_TURN).filter((each) => this.backlog.delete(each)));
      }
    };
    if (sentences.length <= SENTENCES_AT_ONCE) return countNew(sentences);
    for (const sentence of sentences) this.backlog.add(sentence);
    this.loadWith(workOff());
  }

  private countTypes(sentences: readonly LabelledSentence[], change: number): void {
    for (const { entities } of sentences) {
      for (const { type } of entities) this.typeCounts.set(type, (this.typeCounts.get(type) ?? 0) + change);
    }
  }
}

function sameLabels(a: LabelledSentence, b: LabelledSentence): boolean {
  return a === b || (sameItems(a.tokens, b.tokens) && sameItems(a.entities, b.entities, sameEntity));
}
