import { join } from "node:path";
import { Emitter } from "vscode-languageserver";
import { UserError } from "../../base/errors";
import type { AnnotatedFile } from "../../formats/annotatedFile";
import type { Service } from "../service";
import type { Corpus } from "../workspace/corpus";
import { CorpusReview, type Queued } from "./corpusReview";

/** A corpus's queue at one moment. */
export interface Listing {
  readonly review: CorpusReview;
  readonly files: readonly AnnotatedFile[];
  /** In reading order. */
  readonly mentions: readonly Queued[];
  readonly audited: number;
}

const WISH = "review";
const AFTER_CHANGE_MS = 400;
/** Listing a queue takes time in proportion to its corpus, and must not crowd out the user's keys. */
const AFTER_PREDICTION_MS_PER_SENTENCE = 0.3;

/** The queues of the corpora in the editor. */
export class Review {
  private readonly changed = new Emitter<void>();
  /** The queue that the panel shows may have changed. */
  readonly onDidChange = this.changed.event;
  private readonly byCorpus = new WeakMap<Corpus, CorpusReview>();
  private watched: CorpusReview | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** How many batches the model has answered, and how many of them the queue has been told of. */
  private readonly batches = { answered: 0, told: 0 };

  constructor(private readonly service: Service) {
    service.onDidChange(() => this.announce(AFTER_CHANGE_MS));
    service.predictions.onDidPredict(() => {
      this.batches.answered++;
      this.announce(AFTER_CHANGE_MS + AFTER_PREDICTION_MS_PER_SENTENCE * (this.watched?.sources.length ?? 0));
    });
  }

  of(file: AnnotatedFile): CorpusReview {
    const { workspace } = this.service;
    const corpus = workspace.corpusOf(file);
    let review = this.byCorpus.get(corpus);
    if (!review) {
      review = new CorpusReview(corpus, workspace.projectOf(file.textPath), this.service);
      this.byCorpus.set(corpus, review);
    }
    return review;
  }

  /** The queue of the file's corpus, with all that the model has answered so far. */
  list(file: AnnotatedFile): Promise<Listing> {
    this.batches.told = this.batches.answered;
    return this.listAsTold(file);
  }

  /** For the panel. The model reads the whole corpus in the background until `unwatch`. */
  async watch(file: AnnotatedFile): Promise<Listing> {
    this.service.enter(file.textPath);
    const listing = await this.listAsTold(file);
    this.watched = listing.review;
    const unread = listing.review.sources.filter(({ candidates }) => !candidates).map(({ sentence }) => sentence);
    this.service.predictions.want(WISH, unread, { inBackground: true });
    return listing;
  }

  unwatch(): void {
    this.watched = undefined;
    this.service.predictions.want(WISH, []);
  }

  /** The annotated file at the path, or else the one last worked in, or else the first of the project's corpus. */
  fileFor(path: string | undefined): AnnotatedFile {
    const { lastPath, project } = this.service;
    const places = [path, lastPath, ...(project?.corpora.flat() ?? [])];
    for (const place of places) {
      const file = place === undefined ? undefined : this.firstFileAt(place);
      if (file) return file;
    }
    throw new UserError("No corpus is open.", "Open a column file, or the text of a BRAT or BSNLP pair.");
  }

  private firstFileAt(path: string): AnnotatedFile | undefined {
    const entries = this.service.files.list(path);
    if (!entries) return this.service.workspace.fileAt(path);
    for (const { name } of entries) {
      const file = this.firstFileAt(join(path, name));
      if (file) return file;
    }
    return undefined;
  }

  private async listAsTold(file: AnnotatedFile): Promise<Listing> {
    const review = this.of(file);
    const files = await this.service.workspace.currentFilesOf(review.corpus);
    return { review, files, ...review.list(files, `${this.service.model.fingerprint} ${this.batches.told}`) };
  }

  private announce(delay: number): void {
    if (!this.watched || this.timer) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.batches.told = this.batches.answered;
      this.changed.fire();
    }, delay).unref();
  }
}
