/** Loads the run in a folder, as `nestling train --out` wrote it. The model runs in a child process. */
export function loadModel(directory: string, options?: ModelOptions): Promise<Model>;

export interface ModelOptions {
  /** Only `auto`, the default, falls back to the CPU. */
  readonly device?: "auto" | "cpu" | "webgpu" | "cuda" | "dml" | "coreml";
  /** CPU threads. The default goes by the number of cores. */
  readonly threads?: number;
  /** `paper` takes each span's likeliest class, with no ranking of inner entities. */
  readonly decode?: "default" | "paper";
}

export interface Model {
  /** The entities of a text, which is split as the model's training data was. Outer ones come before those inside them. */
  tag(text: string): Promise<Entity[]>;
  /** The same for one sentence that is already cut. `start` and `end` then count tokens. */
  tagTokens(tokens: readonly string[]): Promise<Entity[]>;
  /** Frees the model's memory. A program that does not call it can still end. */
  dispose(): void;
}

export interface Entity {
  /** `text.slice(start, end)` is the entity. */
  readonly start: number;
  readonly end: number;
  readonly type: string;
  readonly text: string;
  /** From 0 to 1. */
  readonly score: number;
}
