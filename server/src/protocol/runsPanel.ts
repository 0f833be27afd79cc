import type { Span } from "../corpus/span";
import type { Profile } from "../corpus/statistics";
import type { Device, DeviceChoice } from "./devices";
import type { DecodingName, FileEvaluation, ProjectedSpan, Report, SentencePlace } from "./report";
import type { HeadName, PresetName, RunProgress, RunRequest, RunState, RunSummary } from "./runs";

/** The language server answers each method NAME as the request `nestling/runs/NAME`. */
export interface RunsServerApi {
  list(params: object): RunList;
  launchOptions(params: object): LaunchOptions;
  /** Reads the corpora and says what the launch would cost. It fails as the launch would. */
  plan(params: Launch): LaunchPlan;
  profile(params: { readonly paths: readonly string[] }): Profile;
  launch(params: Launch): Runs;
  cancel(params: Runs): void;
  resume(params: Runs): void;
  remove(params: Runs): void;
  activate(params: Run): void;
  report(params: Runs & { readonly decoding: DecodingName }): Report;
  /** The self-contained page, as HTML. */
  reportPage(params: ReportedRuns): string;
  /** Without `compute`, only a projection that was made earlier. */
  projection(params: Run & { readonly compute: boolean }): readonly ProjectedSpan[] | null;
  locate(params: SentencePlace & Span): FilePlace;
  /** Against the active model, unless `against` names another annotation. */
  evaluateFile(params: FileQuestion): FileEvaluation;
}

export const runsRequest = (method: keyof RunsServerApi): string => `nestling/runs/${method}`;

/** What the page may ask: most of the server's API, and what only the editor can do. */
export interface RunsPanelApi extends Omit<RunsServerApi, "locate" | "reportPage"> {
  /** Empty when the user dismisses the dialog. */
  pickPaths(params: { readonly title: string }): readonly string[];
  reveal(params: SentencePlace & Span): void;
  copy(params: { readonly text: string }): void;
  save(params: { readonly name: string; readonly text: string }): void;
  saveReport(params: ReportedRuns): void;
  /** Opens the review panel at the blind cards of the corpus that this run learnt from. */
  measure(params: Run): void;
}

/** What the editor's commands tell the page to show. */
export type RunsPanelEvent =
  | { readonly show: "runs" | "launch" }
  | ({ readonly show: "report" } & Partial<Runs>)
  | ({ readonly show: "evaluation" } & FileQuestion);

export interface Run {
  readonly directory: string;
}

export interface Runs {
  readonly directories: readonly string[];
}

export interface FileQuestion {
  readonly path: string;
  readonly against?: string;
}

export interface FilePlace {
  readonly path: string;
  readonly start: { readonly line: number; readonly character: number };
  readonly end: { readonly line: number; readonly character: number };
}

export interface RunList {
  /** The newest first. */
  readonly runs: readonly RunRow[];
  readonly activeModel?: string;
  /** One message for each run that cannot be read. */
  readonly unreadable: readonly string[];
  /** Why nothing can be trained here, if so. */
  readonly obstacle?: string;
}

export interface ReportedRuns extends Runs {
  readonly decoding?: DecodingName;
}

export interface RunRow extends Run, Pick<RunSummary, "name" | "created" | "settings" | "metrics"> {
  /** The sweep that it belongs to. */
  readonly sweep?: Run & { readonly name: string };
  readonly state: RunState;
  readonly device?: Device;
  readonly progress?: RunProgress;
  /** What it is doing before its first step, why it failed, or why it is of no use though it has finished. */
  readonly message?: string;
  /** What the user should know of a run that is training. */
  readonly notices: readonly string[];
  /** `at` counts epochs. */
  readonly losses: readonly { readonly at: number; readonly value: number }[];
  readonly devF1s: readonly { readonly at: number; readonly value: number }[];
}

/** One run for each γ and each of the seeds. Paths may be relative to the project's root. */
export interface Launch extends Omit<RunRequest, "gamma"> {
  readonly gammas?: readonly number[];
  readonly seeds?: number;
}

export interface LaunchPlan {
  readonly runs: number;
  readonly sentences: number;
  readonly epochs: number;
  readonly seconds: number;
  /** Undefined for an encoder whose size only the hub knows. */
  readonly downloadBytes?: number;
  /** The preset to propose for the corpus's language and this machine. */
  readonly suitedPreset: PresetName;
  readonly notes: readonly string[];
}

export interface LaunchOptions {
  /** Those of nestling.json or, if it lists none, files whose names say train, dev and test. */
  readonly corpora: readonly CorpusChoice[];
  /** BSNLP folders of one language, which belong to no split until the user says so. */
  readonly folders: readonly string[];
  readonly presets: readonly PresetChoice[];
  /** That of the editor's settings. */
  readonly device: DeviceChoice;
}

export interface CorpusChoice {
  readonly name: string;
  readonly train: readonly string[];
  readonly dev: readonly string[];
  readonly test: readonly string[];
}

export interface PresetChoice {
  readonly name: PresetName;
  readonly description: string;
  readonly encoder: string;
  readonly head: HeadName;
  readonly gamma: number;
}
