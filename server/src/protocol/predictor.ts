import type { Candidate } from "../corpus/span";
import type { ChosenDevice } from "./devices";

/** Candidates whose log-odds against `none` are below this are not reported. */
export const CANDIDATE_FLOOR = -6;

export interface ModelInfo extends ChosenDevice {
  /** The name of the run's folder. */
  readonly name: string;
  /** Changes whenever the weights do, so it can key a cache. */
  readonly fingerprint: string;
  readonly types: readonly string[];
}

/** A loaded model. The product's lives in a child process; tests can script one. */
export interface Predictor {
  readonly info: ModelInfo;
  /** For each sentence, every (span, type) above {@link CANDIDATE_FLOOR}. Rejects if the process has died. */
  predict(sentences: readonly (readonly string[])[]): Promise<Candidate[][]>;
  dispose(): void;
}

/** What the predicting process is started with. */
export interface PredictorJob extends ChosenDevice {
  readonly modelDirectory: string;
  readonly threads: number;
  readonly float32?: boolean;
}

export interface PredictorApi {
  load(params: object): ModelInfo;
  predict(sentences: readonly (readonly string[])[]): Candidate[][];
}
