import type { Rule } from "../corpus/rules";
import type { Entity } from "../corpus/span";
import type { Agreement } from "./agreement";
import type { Answer, Question, ReviewStatus } from "./questions";

/** Any file of the corpus. Without one, the server takes the corpus that was last worked in. */
interface About {
  readonly corpus?: string;
}

/** Which questions are wanted. */
export interface Focus {
  /** `measure` and `heldOut` ask blind cards from the training split, or from dev and test, and `blind` from both. */
  readonly mode?: "queue" | "cards" | "blind" | "measure" | "heldOut" | "doubts";
  readonly outerType?: string;
  /** Gives a card for each outer entity that has these words, complete ones too. */
  readonly search?: string;
}

/** The language server answers each method NAME as the request `nestling/review/NAME`. */
export interface ReviewServerApi {
  page(params: About & Pick<Bookmark, "focus" | "skipped"> & { readonly resume?: readonly string[] }): Page;
  status(params: About): ReviewStatus;
  /** One step for all of them. */
  answer(params: About & { readonly answers: readonly { readonly id: string; readonly answer: Answer }[] }): Outcome;
  undo(params: About): Outcome;
  history(params: About & { readonly search: string }): History;
  agreement(params: About): Agreement;
  takeBack(params: About & { readonly step: string }): Outcome;
  changeRule(params: About & { readonly rule: Rule; readonly removed: boolean }): Outcome;
  /** `out` is relative to the project. */
  release(params: About & { readonly out: string; readonly predicted: boolean; readonly text: boolean }): Outcome;
  locate(params: { readonly id: string; readonly example: number }): FileRange;
  /** For a file that the editor does not share with us. Fails if it cannot be read. */
  isCorpusFile(params: { readonly path: string }): boolean;
  close(params: object): void;
}

export const reviewRequest = (method: keyof ReviewServerApi): string => `nestling/review/${method}`;

/** Server to client: the corpus or its decisions have changed by other means than the panel. */
export const REVIEW_CHANGED = "nestling/review/changed";

/** What the page may ask: most of the server's API, and what only the editor can do. */
export interface ReviewPanelApi extends Omit<ReviewServerApi, "locate" | "isCorpusFile" | "close"> {
  reveal(params: { readonly id: string; readonly example: number }): void;
  saveFiles(params: { readonly paths: readonly string[] }): void;
  recall(params: object): Bookmark | null;
  remember(params: Bookmark): void;
}

export type ReviewPanelEvent =
  { readonly kind: "changed" } | { readonly kind: "opened"; readonly path?: string; readonly mode?: Focus["mode"] };

/** What was done, in words. Null if the user backed out. */
export type Outcome = string | null;

/** Where the user is. It survives a reload of the window, and closing the panel. */
export interface Bookmark extends About {
  readonly focus: Focus;
  /** The keys of the questions that were passed over. */
  readonly skipped: readonly string[];
  /** Those of the page, and the corrections made to it so far, by the row that they are in. */
  readonly page: readonly string[];
  readonly corrections: Readonly<Record<string, Correction>>;
}

/** What the user has made of a row: a card's inner entities, whether an example is right, or the side that is. */
export type Correction = readonly Entity[] | boolean | number;

export interface Page {
  /** A file of the corpus. */
  readonly corpus: string;
  readonly title: string;
  /** Each `id` is the same whenever the same thing is asked. */
  readonly questions: readonly Question[];
  /** The commonest first. */
  readonly types: readonly { readonly name: string; readonly colour: string }[];
  /** From 0 to 1, while the doubts that were asked for are still being sought. */
  readonly doubting?: number;
  /** Open files that hold answers which are not on disk yet. */
  readonly unsaved: readonly string[];
}

export interface History {
  /** The latest first. */
  readonly steps: readonly { readonly step: string; readonly summary: string; readonly detail: string }[];
  readonly more: number;
  readonly rules: readonly { readonly rule: Rule; readonly text: string }[];
  readonly problems: readonly string[];
}

export interface FileRange {
  readonly uri: string;
  readonly start: { readonly line: number; readonly character: number };
  readonly end: { readonly line: number; readonly character: number };
}
