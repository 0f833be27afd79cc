/** The questions of a review and their answers, as the panel and `nestling review --jsonl` see them. */
import type { Entity } from "../corpus/span";

export type QuestionKind = "card" | "blind" | "group" | "frame" | "dispute" | "doubt";

/** A label that is already there has the score 1. */
export interface Proposed extends Entity {
  readonly score: number;
}

/** Offsets count its own tokens. */
export interface Example {
  readonly doc_id: string;
  readonly tokens: readonly string[];
  readonly outer: Entity;
  readonly proposed: readonly Proposed[];
}

export interface Side {
  readonly authors: readonly string[];
  /** Which of the disputed entities they take for right. */
  readonly inner: readonly Entity[];
}

export interface Question {
  readonly id: string;
  readonly kind: QuestionKind;
  /** How many mentions the answer decides. */
  readonly mentions: number;
  readonly examples: readonly Example[];
  /** Of a group or frame, such as "Bank of [LOC …]". */
  readonly pattern?: string;
  /** Of a dispute. A doubt has two, with no authors: the labels as they stand, and their correction. */
  readonly sides?: readonly Side[];
  /** Of a doubt, in sentences. */
  readonly evidence?: readonly string[];
}

export type Answer =
  | { readonly inner: readonly Entity[] }
  | { readonly accept: boolean; readonly except?: readonly number[] }
  | { readonly side: number };

/** From 0 to 1, with its 95% interval. */
export interface Estimated {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

export type Estimate = Readonly<Record<"precision" | "recall" | "f1", Estimated>>;

export interface ReviewStatus {
  /** Distinct outer entities of several words. */
  readonly outer: number;
  readonly complete: number;
  /** Not complete, but decided in part by a group, a frame or a quick fix. */
  readonly covered: number;
  /** Of the labels and the suggestions that still stand. Null without blind answers. */
  readonly estimate: Estimate | null;
  readonly blindAnswers: number;
  /** The F1 that another 100 actions are expected to add, leaving aside what they teach the ranking. */
  readonly gainPer100: number;
  readonly disputes: number;
  /** The mentions in dev and test, which only blind cards decide. */
  readonly heldOut: { readonly mentions: number; readonly complete: number };
}
