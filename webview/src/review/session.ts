import type {
  Bookmark,
  Filter,
  Outcome,
  Queue,
  ReviewPanelApi,
  Verdict,
} from "../../../server/src/protocol/reviewPanel";
import type { Caller } from "../../../server/src/protocol/panel";

export const NO_FILTER: Filter = { minScore: 0, maxScore: 1 };

type Action = (corpus: string | undefined) => Promise<Outcome>;

export interface SessionState {
  readonly bookmark: Bookmark;
  readonly queue?: Queue;
  /** An action or its next queue is on its way. No key decides meanwhile, so nothing is decided unseen. */
  readonly busy: boolean;
  /** Counts the queues received, so that other views know when to ask again. */
  readonly revision: number;
  readonly message?: { readonly text: string; readonly failed: boolean };
}

/** The page's state and its talk with the server, apart from any drawing. */
export class Session {
  state: SessionState = { bookmark: { filter: NO_FILTER, skipped: [] }, busy: true, revision: 0 };
  private asked = 0;
  /** The decisions that the page has moved on from, and the server has yet to write. Everything else waits for them. */
  private backlog = Promise.resolve();
  /** The groups that were on screen at each action, so that an undo can return to its group. */
  private readonly trail: (string | undefined)[] = [];

  constructor(
    readonly call: Caller<ReviewPanelApi>,
    private readonly onChange: (state: SessionState) => void,
  ) {}

  /** Resumes from the bookmark, unless the path belongs to another corpus. */
  async open(path?: string): Promise<void> {
    this.set({ busy: true });
    const bookmark = (await this.call("recall", {})) ?? this.state.bookmark;
    this.set({ bookmark: { ...bookmark, corpus: path ?? bookmark.corpus } });
    await this.load();
    const corpus = this.state.queue?.corpus;
    if (corpus === undefined) return;
    if (bookmark.corpus === undefined || corpus === bookmark.corpus) return this.keep({ corpus });
    this.keep({ corpus, filter: NO_FILTER, skipped: [] });
    await this.load();
  }

  /** After a change elsewhere. The group on screen stays. */
  async refresh(): Promise<void> {
    if (!this.state.busy) await this.load(this.state.queue?.group?.key);
  }

  async filterBy(change: Partial<Filter>): Promise<void> {
    this.keep({ filter: { ...this.state.bookmark.filter, ...change } });
    await this.show();
  }

  /** Sends the group on screen to the back of the queue. */
  async skip(): Promise<void> {
    const key = this.state.queue?.group?.key;
    if (key === undefined || this.state.busy) return;
    this.keep({ skipped: [...this.state.bookmark.skipped.filter((other) => other !== key), key] });
    await (this.moveOn() ? this.refresh() : this.show());
  }

  /** Decides the group on screen. Where the next is at hand, it is shown at once and can be decided meanwhile. */
  async decideGroup(verdicts: readonly Verdict[]): Promise<boolean> {
    const key = this.state.queue?.group?.key;
    const decide = (): Promise<Outcome> => this.call("decide", { verdicts });
    if (this.state.busy || !this.moveOn()) return this.act(decide);

    const outcome = this.backlog.then(() => this.tell(decide));
    const turn = (this.backlog = outcome.then((done) => void (done && this.trail.push(key))));
    await turn;
    if (this.backlog === turn) await this.refresh();
    return outcome;
  }

  /** Moves to this group, or to the best one. */
  async show(key?: string): Promise<void> {
    this.set({ busy: true });
    await this.load(key);
  }

  /** Runs an action, and then moves to the best group or, with `stay`, to what is left of this one. Says if it ran. */
  async act(action: Action, { stay = false } = {}): Promise<boolean> {
    if (this.state.busy) return false;
    const key = this.state.queue?.group?.key;
    const done = await this.attempt(action);
    if (done) this.trail.push(key);
    await this.load(stay || !done ? key : undefined);
    return done;
  }

  async undo(): Promise<void> {
    if (this.state.busy) return;
    const done = await this.attempt((corpus) => this.call("undo", { corpus }));
    await this.load(done ? this.trail.pop() : this.state.queue?.group?.key);
  }

  report(error: unknown): void {
    this.set({ message: { text: error instanceof Error ? error.message : String(error), failed: true } });
  }

  private moveOn(): boolean {
    const { queue } = this.state;
    const [group, ...ready] = queue?.ready ?? [];
    if (!queue || !group) return false;
    this.asked++;
    this.set({ queue: { ...queue, group, ready, upcoming: queue.upcoming.slice(1) } });
    return true;
  }

  private async attempt(action: Action): Promise<boolean> {
    this.set({ busy: true });
    await this.backlog;
    return this.tell(action);
  }

  /** Runs the action, shows its outcome, and says if it ran. */
  private async tell(action: Action): Promise<boolean> {
    try {
      const text = await action(this.state.bookmark.corpus);
      this.set({ message: text === null ? undefined : { text, failed: false } });
      return text !== null;
    } catch (error) {
      this.report(error);
      return false;
    }
  }

  private async load(first?: string): Promise<void> {
    const question = ++this.asked;
    await this.backlog;
    if (question !== this.asked) return;
    try {
      const queue = await this.call("queue", { ...this.state.bookmark, first });
      if (question !== this.asked) return;
      const recovered = this.state.queue === undefined && { message: undefined };
      this.set({ queue, busy: false, revision: this.state.revision + 1, ...recovered });
    } catch (error) {
      if (question !== this.asked) return;
      this.report(error);
      this.set({ queue: undefined, busy: false });
    }
  }

  private keep(change: Partial<Bookmark>): void {
    this.set({ bookmark: { ...this.state.bookmark, ...change } });
    this.call("remember", this.state.bookmark).catch((error: unknown) => this.report(error));
  }

  private set(change: Partial<SessionState>): void {
    // An answer that was asked for before an action would show the queue as it no longer is.
    if (change.busy) this.asked++;
    this.state = { ...this.state, ...change };
    this.onChange(this.state);
  }
}
