import type { Entity } from "../corpus/span";
import type { Counts } from "../scoring/counts";
import type { HeadName } from "./runs";

/** `default` is Nestling's decoding, and `paper` that of Zhu et al. (2022). */
export const decodingNames = ["default", "paper"] as const;
export type DecodingName = (typeof decodingNames)[number];

export const measureNames = ["precision", "recall", "f1"] as const;
export type MeasureName = (typeof measureNames)[number];

/** Fewer answers than this give no estimate. */
export const FEWEST_AUDITED = 20;

/** A share from 0 to 1. Over several seeds it is their mean. */
export interface Figure {
  readonly value: number;
  /** The sample standard deviation over seeds, when there are several. */
  readonly deviation?: number;
  /** The 95% interval of an estimate from an audit. */
  readonly interval?: readonly [number, number];
}

/** Over several seeds the counts are means too. */
export type Figures = Readonly<Record<MeasureName, Figure>> & Counts;

/** A split with no inner labels has neither `within` nor `overall`: every inner prediction would count as wrong. */
export interface ScoreTable {
  readonly within?: Figures;
  /** The within scores as estimated from the audit. */
  readonly audited?: Figures;
  readonly out: Figures;
  readonly overall?: Figures;
}

/** The within figures to show and to rank by. An audit is complete, and inner labels may not be. */
export function withinOf({ within, audited }: ScoreTable): Figures | undefined {
  return audited ?? within;
}

export const schemeTitles = {
  "full-negative": "Full Negative",
  sampling: "Sampling",
  "full-ignoring": "Full Ignoring",
  gold: "Gold Supervision",
} as const;
export type SchemeName = keyof typeof schemeTitles;

export interface RunReference {
  readonly name: string;
  readonly directory: string;
  readonly seed: number;
}

/** Runs that differ in nothing but their seed. */
export interface Configuration {
  /** The settings that tell it from the others of its study. */
  readonly label: string;
  readonly head: HeadName;
  readonly scheme: SchemeName;
  readonly gamma: number;
  readonly runs: readonly RunReference[];
  readonly scores: ScoreTable;
  /** After the study's post-processing rules. */
  readonly postProcessed: ScoreTable;
}

/** Configurations that differ in nothing but γ. */
export interface Sweep {
  readonly label: string;
  /** By rising γ. */
  readonly points: readonly SweepPoint[];
  /** The γ with the highest within F1 on dev. Undefined where dev cannot tell. */
  readonly bestGamma?: number;
}

export interface SweepPoint {
  readonly gamma: number;
  readonly seeds: number;
  readonly within: Figures;
}

export interface ThresholdPoint {
  readonly threshold: number;
  readonly within: Figures;
}

export interface TypeTable {
  readonly rows: readonly TypeRow[];
  /** The label of the configuration with Gold Supervision that stands beside the featured one. */
  readonly goldLabel?: string;
  /** Pearson's, of the two columns. It needs three types. */
  readonly correlation?: number;
}

/** A type with no inner entity in the labels has no F1. */
export interface TypeRow {
  readonly type: string;
  readonly innerEntities: number;
  readonly f1?: Figure;
  readonly goldF1?: Figure;
}

export type ErrorKind = "part-of-name" | "wrong-type" | "boundary" | "never-alone" | "other";

export interface ErrorGroup {
  readonly side: "false" | "missed";
  readonly within: boolean;
  readonly kind: ErrorKind;
  /** Equal errors stand together, the commonest first. */
  readonly errors: readonly EntityError[];
}

export interface EntityError {
  /** An index into {@link ErrorList.sentences}. */
  readonly sentence: number;
  readonly entity: Entity;
  /** The labelled entity around it. */
  readonly outer?: Entity;
  /** What the other side has in its place, for a wrong type or boundary. */
  readonly instead?: Entity;
}

export interface SentencePlace {
  readonly path: string;
  readonly documentId: string;
  readonly sentenceIndex: number;
  readonly tokens: readonly string[];
}

export interface ErrorList {
  readonly sentences: readonly SentencePlace[];
  readonly groups: readonly ErrorGroup[];
}

/** Runs that were trained on the same files and scored on the same labels. Only those are ever compared. */
export interface Study {
  readonly trainedOn: readonly string[];
  readonly scoredOn: { readonly split: "test" | "dev"; readonly files: readonly string[]; readonly sentences: number };
  /** Where the within figures of the charts come from. */
  readonly basis: "labels" | "audit" | "none";
  /** Whether the runs learnt from some inner labels, in which case those of the scored split may be partial too. */
  readonly keepsInner: boolean;
  readonly audit: { readonly answered: number; readonly fromTraining: number };
  readonly configurations: readonly Configuration[];
  /** An index into `configurations`: the best one with flat labels. The views of one model show its first run. */
  readonly featured: number;
  readonly sweeps: readonly Sweep[];
  /** The featured set-up under each scheme and head that was tried, as indexes into `configurations`. */
  readonly schemes: readonly number[];
  readonly thresholds: readonly ThresholdPoint[];
  readonly defaultThreshold: number;
  /** The post-processing rules that bear on its types, in words. */
  readonly rules: readonly string[];
  readonly types: TypeTable;
  readonly errors: ErrorList;
  /** The runs whose spans are worth projecting: the featured one, and its peer with Gold Supervision. */
  readonly projected: readonly (RunReference & { readonly title: string })[];
}

/** What each set of sources scores on the outermost entities of each test language. */
export interface Transfer {
  /** `strict` columns hold BSNLP's strict metric, and the others count spans. */
  readonly columns: readonly { readonly title: string; readonly strict: boolean }[];
  readonly types: readonly string[];
  /** A cell is null where the row's runs were not scored on the column's labels. */
  readonly rows: readonly { readonly sources: string; readonly cells: readonly (TransferScores | null)[] }[];
}

export interface TransferScores {
  readonly all: Figures;
  /** In the order of {@link Transfer.types}. */
  readonly byType: readonly Figures[];
}

export interface Report {
  readonly decoding: DecodingName;
  readonly studies: readonly Study[];
  readonly transfer?: Transfer;
  /** What was left out, and why. */
  readonly warnings: readonly string[];
}

export interface ProjectedSpan {
  readonly x: number;
  readonly y: number;
  readonly text: string;
  /** The labelled type, or null for a span that is no entity. */
  readonly type: string | null;
  readonly within: boolean;
}

/** What a self-contained report page holds. */
export interface ReportPage {
  readonly reports: readonly Report[];
  /** The one that the page opens in. */
  readonly decoding?: DecodingName;
  /** By the directory of the run. */
  readonly projections: Readonly<Record<string, readonly ProjectedSpan[]>>;
}

/** One file's labels against a model's predictions, or against another annotation of its text. */
export interface FileEvaluation {
  readonly file: string;
  readonly against: string;
  readonly sentences: number;
  readonly scores: ScoreTable;
  readonly types: TypeTable;
  readonly errors: ErrorList;
  readonly warnings: readonly string[];
}
