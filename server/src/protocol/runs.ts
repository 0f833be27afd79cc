import type { Candidate, Entity } from "../corpus/span";
import type { NestedScores } from "../scoring/nested";
import type { ChosenDevice, DeviceChoice } from "./devices";

export const presetNames = ["builtin", "quick", "multilingual", "frozen", "base", "paper", "bsnlp"] as const;
export type PresetName = (typeof presetNames)[number];

export const headNames = ["biaffine", "spert", "dspert", "crf"] as const;
export type HeadName = (typeof headNames)[number];

/**
 * Which labels a run trains on. `flat`: outermost entities only. `keep-inner`: also the inner entities there are,
 * and the decisions. `gold`: the nested labels are complete.
 */
export type Supervision = "flat" | "keep-inner" | "gold";

/** What a user chooses. Whatever is left out comes from the preset. */
export interface RunRequest {
  readonly train: readonly string[];
  readonly dev?: readonly string[];
  readonly test?: readonly string[];
  readonly format?: string;
  /** Takes the entities that the files give with a score for labels. */
  readonly acceptScored?: boolean;
  /** From a type as the files spell it to the type that the run uses. */
  readonly rename?: Readonly<Record<string, string>>;
  /** The target tagset. Other types are trained on, but neither predicted nor scored. */
  readonly types?: readonly string[];
  /** Takes the dev set from the training files: their BSNLP documents on this topic. */
  readonly devTopic?: string;
  readonly preset?: PresetName;
  readonly encoder?: string;
  readonly head?: HeadName;
  readonly gamma?: number;
  readonly supervision?: Supervision;
  readonly epochs?: number;
  readonly batchSize?: number;
  readonly topLayers?: number;
  readonly seed?: number;
  readonly device?: DeviceChoice;
  readonly threads?: number;
}

/** A request with the preset's values filled in, and absolute paths. */
export type RunSettings = Required<Omit<RunRequest, WithoutDefault>> & RunRequest;
type WithoutDefault = "format" | "acceptScored" | "rename" | "types" | "devTopic" | "topLayers" | "threads";

/** What the training process is started with. */
export interface TrainingJob extends ChosenDevice {
  readonly directory: string;
  readonly threads: number;
  /** How many trainers have died on this run, probably for lack of memory. */
  readonly deaths?: number;
}

export type TrainingOutcome =
  | { readonly kind: "finished" }
  | { readonly kind: "cancelled" }
  | { readonly kind: "failed"; readonly message: string };

/** What the training process tells its supervisor. */
export type TrainerMessage = TrainingOutcome | { readonly kind: "steps"; readonly areSaved: boolean };

/** One line of a run's `events.jsonl`. */
export type RunEvent = { readonly time: string } & RunEventBody;

export type RunEventBody =
  | { readonly kind: "queued"; readonly host?: string }
  /** The run has its turn, and is loading its data and its encoder. */
  | { readonly kind: "preparing" }
  | { readonly kind: "notice"; readonly message: string }
  | { readonly kind: "download"; readonly file: string; readonly bytes: number; readonly totalBytes: number }
  /** The frozen part of the encoder is being computed, once, before training. */
  | { readonly kind: "features"; readonly sentences: number; readonly totalSentences: number }
  | ({ readonly kind: "started"; readonly totalSteps: number; readonly parameters: number } & ChosenDevice)
  | ({ readonly kind: "progress" } & RunProgress)
  /** `devF1` is on flat labels, and chooses the epoch. */
  | { readonly kind: "epoch"; readonly epoch: number; readonly loss: number; readonly devF1: number }
  | TrainingOutcome;

export interface RunProgress {
  /** From 1. */
  readonly epoch: number;
  readonly epochs: number;
  readonly step: number;
  readonly totalSteps: number;
  readonly loss: number;
  readonly sentencesPerSecond: number;
  readonly secondsLeft: number;
}

/** `created` has not been started. `interrupted` lost its process. Those, `cancelled` and `failed` can be started. */
export type RunState = "created" | "queued" | "running" | "finished" | "cancelled" | "interrupted" | "failed";

export interface RunMetrics {
  /** The split that was scored, with all of its labels: `test`, or `dev` when the run has no test split. */
  readonly split: "test" | "dev";
  /** When that split has no inner entity, `within` counts no gold and must not be shown as a score. */
  readonly scores: { readonly default: NestedScores; readonly paper: NestedScores };
  /** The same on dev, where the scored split is test. Runs are compared by these, and never by those of test. */
  readonly dev?: RunMetrics["scores"];
  readonly bestEpoch: number;
  readonly trainingSeconds: number;
}

export interface RunSummary {
  readonly name: string;
  readonly directory: string;
  readonly created: string;
  readonly settings: RunSettings;
  readonly state: RunState;
  readonly events: readonly RunEvent[];
  readonly metrics?: RunMetrics;
}

/** One line of a run's `scored.jsonl`: a sentence of the scored split, with what the model made of it. */
export interface ScoredSentence {
  /** The file that holds its text. */
  readonly path: string;
  readonly documentId: string;
  /** Its index in the document. */
  readonly sentenceIndex: number;
  readonly tokens: readonly string[];
  readonly gold: readonly Entity[];
  readonly candidates: readonly Candidate[];
}

/** A span of the scored split with the vector that the head classified, for projecting into a plane. */
export interface SpanVector {
  readonly text: string;
  /** The gold type, or null for a span that is no entity. */
  readonly type: string | null;
  readonly within: boolean;
  readonly vector: readonly number[];
}
