import { sameItems } from "../../base/collections";
import type { LabelledSentence } from "../../corpus/document";
import type { Candidate } from "../../corpus/span";
import type { AnnotatedFile } from "../../formats/annotatedFile";
import { UNDECIDED } from "../../review/fileDecisions";
import { QUEUE_THRESHOLD } from "../../review/groups";
import type { Learner } from "../../review/learning";
import { ReviewQueue, type Mention, type QueueSentence } from "../../review/queue";
import type { Rule } from "../../review/rules";
import { placeAt, placesOf, type Place } from "../places";
import type { Service } from "../service";
import type { Corpus } from "../workspace/corpus";
import type { Project } from "../workspace/project";

export type Source = Place & QueueSentence;
export type Queued = Mention<Source>;

/** Weighing a whole corpus takes a second or two, so that waits until this share of its labels has changed. */
const TOLERATED_DRIFT = 0.005;

/** One corpus's queue, kept in step with its files, its decisions and the model. */
export class CorpusReview {
  sources: readonly Source[] = [];
  private queue: ReviewQueue<Source>;
  private weighedAt: number;
  private answers = { model: undefined as string | undefined, byTokens: new WeakMap<object, readonly Candidate[]>() };
  private learntAt: readonly unknown[] = [];
  private listed:
    { readonly at: readonly unknown[]; readonly mentions: Queued[]; readonly audited: number } | undefined;

  constructor(
    readonly corpus: Corpus,
    readonly project: Project,
    private readonly service: Pick<Service, "model" | "predictions">,
  ) {
    this.queue = new ReviewQueue(corpus.lexicon);
    this.weighedAt = corpus.lexicon.changes;
  }

  /** What the decisions have taught. Typing does not make it learn again. */
  get learner(): Learner | undefined {
    const log = this.project.decisionsIfReadable;
    if (!log || log.isEmpty) return undefined;
    const { files } = this.corpus;
    if (!sameItems(this.learntAt, [log, log.revision, files.length])) {
      const decided = this.sourcesIn(files, (file) => log.forFile(file).positions.map((at) => placeAt(file, at)!));
      this.currentQueue().learn(decided);
      this.learntAt = [log, log.revision, files.length];
    }
    return this.queue.learner;
  }

  /**
   * The whole queue, in reading order.
   * @param predicted Changes whenever the model's answers do.
   */
  list(files: readonly AnnotatedFile[], predicted: unknown): { mentions: Queued[]; audited: number } {
    const { decisions: log, audit, config } = this.project;
    const at = [log, log.revision, audit, config, predicted, ...files];
    if (this.listed && sameItems(this.listed.at, at)) return this.listed;
    this.update(files);
    const all = this.under(config.rules);
    // An audit measures the suggestions, so whoever answers it must not see them.
    const mentions = all.filter(({ source, suggestion }) => !audit?.covers(source.sentence.tokens, suggestion));
    this.listed = { at, mentions, audited: all.length - mentions.length };
    return this.listed;
  }

  /** What the queue that was last listed would be under other rules. */
  under(rules: readonly Rule[]): Queued[] {
    return [...this.queue.mentions({ rules, threshold: QUEUE_THRESHOLD })];
  }

  private update(files: readonly AnnotatedFile[]): void {
    const log = this.project.decisionsIfReadable;
    this.sources = this.sourcesIn(files, placesOf);
    this.currentQueue().update(this.sources);
    this.learntAt = [log, log?.revision, files.length];
  }

  private currentQueue(): ReviewQueue<Source> {
    const { lexicon } = this.corpus;
    if (lexicon.changes - this.weighedAt > TOLERATED_DRIFT * lexicon.phrases.total) {
      this.queue = new ReviewQueue(lexicon);
      this.weighedAt = lexicon.changes;
    }
    return this.queue;
  }

  private sourcesIn(files: readonly AnnotatedFile[], placesIn: (file: AnnotatedFile) => readonly Place[]): Source[] {
    const log = this.project.decisionsIfReadable;
    return files.flatMap((file) => {
      const placed = log?.forFile(file);
      const unlabelled = placed?.isUnlabelled;
      return placesIn(file).map(({ at, document, sentence }) => {
        const candidates = this.candidatesFor(sentence);
        return { file, at, document, sentence, candidates, unlabelled, decided: placed?.at(at) ?? UNDECIDED };
      });
    });
  }

  /** The shared cache forgets, and a large corpus would be predicted again and again. */
  private candidatesFor(sentence: LabelledSentence): readonly Candidate[] | undefined {
    const { model, predictions } = this.service;
    if (this.answers.model !== model.fingerprint) this.answers = { model: model.fingerprint, byTokens: new WeakMap() };
    let candidates = this.answers.byTokens.get(sentence.tokens);
    if (!candidates && (candidates = predictions.cached(sentence)))
      this.answers.byTokens.set(sentence.tokens, candidates);
    return candidates;
  }
}
