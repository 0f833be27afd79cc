/** What the review panel, the client and the server say to each other. */
import type { Entity } from "../corpus/span";
import type { SentenceAddress } from "../formats/annotatedFile";
import type { Rule } from "../review/rules";

export type { Entity, Rule };

/** A corpus is named by any of its files. Without one, the server takes the corpus that was last worked in. */
export interface InCorpus {
  readonly corpus?: string;
}

export interface Filter {
  readonly type?: string;
  /** Empty for the outermost entities that the annotation seems to have missed. */
  readonly outerType?: string;
  /** The path of the file that holds the text. */
  readonly file?: string;
  readonly minScore: number;
  readonly maxScore: number;
}

export interface QueueQuestion extends InCorpus {
  readonly filter: Filter;
  /** The keys of groups to put last, in this order. */
  readonly skipped: readonly string[];
  /** The key of a group to put first. */
  readonly first?: string;
}

export interface Queue {
  readonly corpus: string;
  readonly name: string;
  /** Undefined when nothing passes the filter. */
  readonly group?: GroupView;
  readonly upcoming: readonly GroupSummary[];
  /** In a corpus that is slow to re-rank, the first upcoming groups in full, for the page to go on with meanwhile. */
  readonly ready: readonly GroupView[];
  readonly counts: {
    readonly accepted: number;
    readonly rejected: number;
    readonly disagreements: number;
    /** Suggestions that pass the filter, and their groups. */
    readonly left: number;
    readonly groups: number;
    readonly filteredOut: number;
  };
  /** What the filters can be set to. */
  readonly facets: Record<"type" | "outerType" | "file", readonly Facet[]>;
  /** The corpus's entity types, commonest first. */
  readonly types: readonly string[];
  /** Absent without a model. Sentences that it has not read yet are ranked by the lexicon. */
  readonly model?: { readonly name: string; readonly read: number; readonly sentences: number };
  /** Files that were changed through an open editor and are not saved yet. */
  readonly unsaved: readonly string[];
}

export interface Facet {
  readonly value: string;
  readonly label: string;
}

export interface GroupSummary {
  readonly key: string;
  readonly text: string;
  readonly type: string;
  readonly outerType: string;
  readonly size: number;
  /** The number of its mentions that are expected to be right. */
  readonly gain: number;
}

export interface GroupView extends GroupSummary {
  /** Likeliest first. */
  readonly mentions: readonly MentionView[];
}

/** Names a sentence so that it cannot be taken for another after the text has changed. */
export interface SentenceReference {
  readonly path: string;
  readonly at: SentenceAddress;
  readonly content: string;
}

export interface Target extends SentenceReference {
  readonly entity: Entity;
}

/** The part of a sentence around an entity. Spans still count from the start of the sentence. */
export interface Excerpt {
  readonly firstToken: number;
  readonly tokens: readonly string[];
  readonly continues: boolean;
  readonly labels: readonly Entity[];
}

export interface MentionView {
  readonly target: Target;
  readonly excerpt: Excerpt;
  readonly outer?: Entity;
  /** The document, in words. */
  readonly source: string;
  readonly score: number;
  readonly evidence: readonly string[];
  /** Who has decided what, when they disagree. */
  readonly disagreement?: string;
}

export interface Verdict extends Target {
  readonly verdict: "accept" | "reject";
  /** The entity is not the one that was suggested. */
  readonly added?: boolean;
}

/** Decisions of one step about one text, or the opposed decisions on one span. */
export interface DecisionRow {
  readonly ids: readonly string[];
  readonly summary: string;
  readonly detail: string;
  /** The first of them. Undefined when its sentence has changed since. */
  readonly example?: { readonly target: Target; readonly excerpt: Excerpt };
}

/** Everything that keeps a suggestion out of the queue, apart from the filter. */
export interface Ledger {
  readonly disagreements: readonly DecisionRow[];
  readonly rules: readonly { readonly rule: Rule; readonly text: string; readonly affects: number }[];
  /** Latest first. */
  readonly decisions: readonly DecisionRow[];
  /** How many more rows match the search. */
  readonly more: number;
  /** Suggestions inside entities that were drawn for the audit. */
  readonly audited: number;
  readonly problems: readonly string[];
}

/** What an action did, in words. Null when the user called it off. */
export type Outcome = string | null;

export interface ReviewServerApi {
  queue(params: QueueQuestion): Queue;
  /** One step to undo, applied wholly or not at all. */
  decide(params: { readonly verdicts: readonly Verdict[] }): Outcome;
  /** Every suggestion that passes the filter, after the user has confirmed their number. */
  decideAll(params: InCorpus & { readonly filter: Filter; readonly verdict: Verdict["verdict"] }): Outcome;
  undo(params: InCorpus): Outcome;
  ledger(params: InCorpus & { readonly search: string }): Ledger;
  takeBack(params: InCorpus & { readonly ids: readonly string[] }): Outcome;
  addRule(params: InCorpus & { readonly rule: Rule }): Outcome;
  removeRule(params: InCorpus & { readonly rule: Rule }): Outcome;
  locate(params: Target): { readonly uri: string; readonly start: TextPosition; readonly end: TextPosition };
  /** The panel has closed, so the model need not read the whole corpus. */
  close(params: object): void;
}

interface TextPosition {
  readonly line: number;
  readonly character: number;
}

export const reviewRequest = (method: keyof ReviewServerApi): string => `nestling/review/${method}`;

/** Server to client: the queue that the panel last asked for may have changed. */
export const REVIEW_CHANGED = "nestling/review/changed";

/** Where the user is. It outlasts the panel and the window. */
export interface Bookmark extends InCorpus {
  readonly filter: Filter;
  readonly skipped: readonly string[];
}

export interface ReviewPanelApi extends Omit<ReviewServerApi, "locate" | "close"> {
  reveal(params: Target): void;
  saveFiles(params: { readonly paths: readonly string[] }): void;
  recall(params: object): Bookmark | null;
  remember(params: Bookmark): void;
}

/** `opened` names the file that the user was in when they asked for the panel. */
export type ReviewPanelEvent = { readonly kind: "changed" } | { readonly kind: "opened"; readonly path?: string };
