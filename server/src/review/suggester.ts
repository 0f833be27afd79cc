import { setImmediate as nextTurn } from "node:timers/promises";
import { shareOf } from "../base/collections";
import type { LabelledSentence } from "../corpus/document";
import { compareEntities, type Candidate } from "../corpus/span";
import type { SentenceLabels } from "../decisions/settle";
import type { Corpus, CorpusChange, CorpusSentence } from "../project/corpus";
import { Lexicon } from "../ranking/lexicon";
import { missedEntities } from "../ranking/missed";
import {
  Ranker,
  select,
  type DecidedSentence,
  type RankerOptions,
  type Selection,
  type Suggestion,
} from "../ranking/ranker";
import { Lessons } from "./lessons";

type Words = Pick<LabelledSentence, "tokens">;

/** A trained model, as far as suggesting needs it. */
export interface ModelSource {
  /** Undefined until the model has read the sentence. */
  predictionsFor(sentence: Words): readonly Candidate[] | undefined;
  /** Asks it to read these when it has time. Replaces what `who` asked before. */
  request?(who: unknown, sentences: readonly Words[]): void;
  /** Of its training labels. */
  readonly lexicon?: Lexicon;
  /** It was trained on the answers up to this time, so those cannot show how good it is. */
  readonly learntUntil?: string;
}

export interface SuggesterOptions extends RankerOptions {
  readonly model?: ModelSource;
  /** False leaves the decisions aside. */
  readonly learns?: boolean;
  /** More labelled sentences for the lexicon. */
  readonly evidence?: readonly LabelledSentence[];
}

export interface SuggestOptions extends Pick<Selection, "threshold" | "predictions"> {
  /** Also suggests outermost entities where nothing is labelled, in a file that is annotated or in one that is bare. */
  readonly missed?: "annotated" | "bare";
}

/** A corpus of up to so many sentences is counted at once, and a larger one a few at a time between keystrokes. */
const [SENTENCES_AT_ONCE, SENTENCES_PER_TURN] = [500, 50];

/** Weighing a corpus again takes a second or two, so that waits until this share of its labels has changed. */
const TOLERATED_DRIFT = 0.005;

/** Keeps a ranker in step with one corpus: its training labels are the lexicon, and its decisions the lessons. */
export class Suggester {
  readonly model: ModelSource | undefined;
  ranker: Ranker;
  private readonly lexicon: Lexicon;
  private readonly lessons = new Lessons();
  private readonly backlog = new Set<CorpusSentence>();
  private weighedAt = 0;
  private isCounting = false;

  constructor(
    readonly corpus: Corpus,
    private readonly options: SuggesterOptions = {},
  ) {
    this.model = options.model;
    corpus.update();
    const { sentences } = corpus;
    const ofModel = this.model?.lexicon;
    // A model of this very corpus knows its labels only as they once were.
    const isOfThisCorpus = ofModel && shareOf(sentences.filter(isTraining), (each) => ofModel.wasBuiltFrom(each)) > 0.5;
    this.lexicon = ofModel && !isOfThisCorpus ? ofModel : new Lexicon();
    this.lexicon.add(options.evidence ?? []);
    this.follow({ removed: [], added: sentences, relabelled: [] });
    corpus.on("change", this.follow);
    this.ranker = this.newRanker();
  }

  /** Settles when the whole corpus is read, counted and learnt from. */
  async ready(): Promise<this> {
    await this.corpus.loaded;
    this.corpus.update();
    this.count(Infinity);
    this.refresh();
    return this;
  }

  /** Takes in what edits and decisions have changed. Until then, suggestions rest on the corpus as it was. */
  refresh(): void {
    this.corpus.update();
    if (this.backlog.size > SENTENCES_AT_ONCE) return;
    this.count(Infinity);
    if (this.lexicon.changes - this.weighedAt > TOLERATED_DRIFT * this.lexicon.phrases.total)
      this.ranker = this.newRanker();
    const { model } = this;
    const predictionsFor = (tokens: readonly string[], time: string): readonly Candidate[] | null | undefined =>
      model && time > (model.learntUntil ?? "") ? model.predictionsFor({ tokens }) : null;
    if (this.options.learns === false) return;
    this.ranker.learn(this.lessons.current(predictionsFor));
    model?.request?.(this.lessons, this.lessons.awaited);
  }

  /** What the editor, the queue and `suggest` offer in a sentence. In reading order. */
  suggest(labels: SentenceLabels, options: SuggestOptions = {}): Suggestion[] {
    const { threshold, missed, predictions = this.model?.predictionsFor(labels) } = options;
    const selection = { predictions, threshold, rules: this.corpus.project.config.rules };
    const sentence = decidedSentence(labels);
    const given = select(labels.scored ?? [], sentence, selection);
    const outer = missed ? missedEntities(withMore(sentence, given), selection, missed === "annotated") : [];
    const inner = this.isCounting ? [] : this.ranker.suggest(withMore(sentence, [...given, ...outer]), selection);
    return [...given, ...outer, ...inner].sort(compareEntities);
  }

  dispose(): void {
    this.corpus.off("change", this.follow);
    this.backlog.clear();
    this.model?.request?.(this.lessons, []);
  }

  /** Nothing in dev or test reaches the lexicon or the learner. */
  private readonly follow = ({ removed, added, relabelled }: CorpusChange): void => {
    for (const sentence of removed) {
      this.lessons.set(sentence);
      if (!this.backlog.delete(sentence)) this.lexicon.remove([sentence]);
    }
    for (const sentence of [...added, ...relabelled])
      if (isTraining(sentence)) this.lessons.set(sentence, sentence.labels);
    for (const sentence of added) if (isTraining(sentence)) this.backlog.add(sentence);
    if (this.backlog.size > SENTENCES_AT_ONCE && !this.isCounting) this.corpus.loadWith(this.countInTurns());
  };

  private async countInTurns(): Promise<void> {
    this.isCounting = true;
    while (this.backlog.size > 0) {
      await nextTurn();
      this.count(SENTENCES_PER_TURN);
    }
    this.isCounting = false;
  }

  private count(most: number): void {
    for (const sentence of this.backlog) {
      if (most-- <= 0) return;
      this.lexicon.add([sentence]);
      this.backlog.delete(sentence);
    }
  }

  private newRanker(): Ranker {
    this.weighedAt = this.lexicon.changes;
    return new Ranker(this.lexicon, this.options);
  }
}

export function isTraining({ split }: CorpusSentence): boolean {
  return split === "train";
}

/** Nothing is suggested in a complete entity, nor where people disagree. */
export function decidedSentence({ tokens, entities, rejected, complete, disputes }: SentenceLabels): DecidedSentence {
  const disputed = disputes.flatMap((dispute) => dispute.entities);
  return { tokens, entities, rejected: disputed.length > 0 ? [...rejected, ...disputed] : rejected, settled: complete };
}

function withMore(sentence: DecidedSentence, more: readonly Suggestion[]): DecidedSentence {
  return more.length === 0
    ? sentence
    : { ...sentence, entities: [...sentence.entities, ...more].sort(compareEntities) };
}
