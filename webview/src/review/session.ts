import type { Caller } from "../../../server/src/protocol/panel";
import type { ReviewStatus } from "../../../server/src/protocol/questions";
import type {
  Bookmark,
  Correction,
  Focus,
  Outcome,
  Page,
  ReviewPanelApi,
} from "../../../server/src/protocol/reviewPanel";
import type { Span } from "../../../server/src/protocol/spans";
import { answerTo, innerOf, isCard, rowsOf, toggled, type Row } from "./rows";

/** Nobody reads a page faster, so an Enter that comes sooner was meant for the one before. */
const LEAST_READING_MS = 300;

/** The state of the panel and all that changes it, with no drawing. Actions run one at a time, in the order given. */
export class Session {
  bookmark: Bookmark = { focus: {}, skipped: [], page: [], corrections: {} };
  page: Page | undefined;
  status: ReviewStatus | undefined;
  notice: { readonly tone: "info" | "warning" | "error"; readonly text: string } | undefined;
  /** The row that keys act on, and the words selected in it. `anchor` stays while `focus` moves. */
  rowIndex = 0;
  selection: { readonly anchor: number; readonly focus: number } | undefined;
  /** How many actions are running or waiting. */
  pending = 0;
  /** The ids of the rows that have been on screen. Only those count as read. */
  readonly seen = new Set<string>();
  private shownAt = 0;
  private last: Promise<void> = Promise.resolve();

  constructor(
    private readonly call: Caller<ReviewPanelApi>,
    private readonly onChange: () => void,
    private readonly now = (): number => Date.now(),
  ) {}

  get rows(): Row[] {
    return this.page?.questions.flatMap(rowsOf) ?? [];
  }

  get row(): Row | undefined {
    return this.rows[this.rowIndex];
  }

  get selected(): Span | undefined {
    const { anchor, focus } = this.selection ?? {};
    return anchor === undefined ? undefined : { start: Math.min(anchor, focus!), end: Math.max(anchor, focus!) + 1 };
  }

  /** Runs the action after all earlier ones, so that no key is lost while the server is busy. */
  run(action: () => Promise<unknown> | void): Promise<void> {
    this.pending++;
    const before = this.bookmark;
    this.last = this.last
      .then(action)
      .catch((error: Error) => void (this.notice = { tone: "error", text: error.message }))
      .then(() => {
        this.pending--;
        if (this.bookmark !== before) void this.call("remember", this.bookmark);
        this.onChange();
      });
    this.onChange();
    return this.last;
  }

  async resume(): Promise<void> {
    this.bookmark = (await this.call("recall", {})) ?? this.bookmark;
    await this.load();
  }

  /** Stays where it was if the file belongs to the same corpus. */
  async open(path: string | undefined, mode: Focus["mode"]): Promise<void> {
    const { bookmark } = this;
    const isSameView = mode === undefined || mode === bookmark.focus.mode;
    this.bookmark = { ...bookmark, corpus: path ?? bookmark.corpus, ...(!isSameView && { focus: { mode }, page: [] }) };
    await this.load();
  }

  async look(change: Focus): Promise<void> {
    this.bookmark = { ...this.bookmark, focus: { ...this.bookmark.focus, ...change }, page: [] };
    this.notice = undefined;
    await this.load();
  }

  /** Asks for the page again. Corrections stay with their mentions, on whichever page those turn up. */
  async load(): Promise<void> {
    const { corpus, focus, skipped, page: resume } = this.bookmark;
    const before = this.rows.map(({ id }) => id);
    this.page = await this.call("page", { corpus, focus, skipped, resume });
    const ids = this.rows.map(({ id }) => id);
    this.bookmark = { ...this.bookmark, corpus: this.page.corpus, page: this.page.questions.map(({ id }) => id) };
    if (ids.some((id) => !before.includes(id))) this.shownAt = this.now();
    const index = ids.indexOf(before[this.rowIndex]!);
    if (index < 0) this.selection = undefined;
    this.rowIndex = Math.max(0, index);
    for (const id of this.seen) if (!ids.includes(id)) this.seen.delete(id);
    this.call("status", { corpus: this.page.corpus }).then(
      (status) => ((this.status = status), this.onChange()),
      () => {},
    );
  }

  /** Answers all that has been on screen, as it stands. @param typedAt When the user asked for that. */
  async confirm(typedAt: number): Promise<void> {
    const { questions = [], corpus } = this.page ?? {};
    if (questions.length === 0) return;
    if (typedAt < this.shownAt + LEAST_READING_MS)
      return this.warn("Enter came before this page was on screen, so it is not confirmed yet.");
    const { corrections } = this.bookmark;
    const read = questions.filter((question) => rowsOf(question).every(({ id }) => this.seen.has(id)));
    const answered = read.flatMap((question) => {
      const answer = answerTo(question, corrections);
      return answer ? [{ question, answer }] : [];
    });
    if (read.length === 0) {
      this.moveTo(rowsOf(questions[0]!).findLastIndex(({ id }) => !this.seen.has(id)));
      return this.warn("Here is the rest of the question. Press Enter again to confirm it.");
    }
    if (answered.length === 0) return this.warn("Choose a side first.");
    const outcome = await this.call("answer", {
      corpus,
      answers: answered.map(({ question, answer }) => ({ id: question.id, answer })),
    }).catch(async (error: unknown) => {
      await this.load();
      throw error;
    });
    if (outcome === null) return;
    const done = new Set(answered.flatMap(({ question }) => rowsOf(question).map(({ id }) => id)));
    const kept = Object.fromEntries(Object.entries(corrections).filter(([id]) => !done.has(id)));
    this.bookmark = { ...this.bookmark, page: [], corrections: kept };
    this.rowIndex = -1;
    await this.after(outcome);
  }

  async skip(): Promise<void> {
    const { skipped, page } = this.bookmark;
    const id = this.row?.question.id;
    if (id === undefined) return;
    this.bookmark = { ...this.bookmark, skipped: [...skipped, id], page: page.filter((other) => other !== id) };
    await this.load();
  }

  async reveal(): Promise<void> {
    const { row } = this;
    if (row) await this.call("reveal", { id: row.question.id, example: row.index });
  }

  async askSkippedAgain(): Promise<void> {
    this.bookmark = { ...this.bookmark, skipped: [], page: [] };
    await this.load();
  }

  async undo(): Promise<void> {
    const outcome = await this.call("undo", { corpus: this.bookmark.corpus });
    this.bookmark = { ...this.bookmark, page: [] };
    await this.after(outcome);
  }

  /** Tells the outcome of an action, and shows what follows from it. */
  async after(outcome: Outcome): Promise<void> {
    this.notice = outcome === null ? undefined : { tone: "info", text: outcome };
    await this.load();
  }

  moveTo(rowIndex: number, selection?: Session["selection"]): void {
    this.rowIndex = Math.max(0, Math.min(rowIndex, this.rows.length - 1));
    this.selection = selection;
  }

  correct(row: Row, correction: Correction): void {
    this.bookmark = { ...this.bookmark, corrections: { ...this.bookmark.corrections, [row.id]: correction } };
    this.notice = undefined;
  }

  /** Gives the selected words of a card this type. */
  label(type: string): void {
    const { row, selected } = this;
    if (!row || !isCard(row.question)) return this.warn("Types are given on a card. Here, Space says yes or no.");
    if (!selected) return this.warn("Select some words first, with the arrows or by dragging.");
    const { start, end } = row.example.outer;
    if (selected.end - selected.start === end - start)
      return this.warn("An inner entity is shorter than the outer one.");
    this.correct(row, toggled(innerOf(row, this.bookmark.corrections), { ...selected, type }));
  }

  warn(text: string): void {
    this.notice = { tone: "warning", text };
  }
}
