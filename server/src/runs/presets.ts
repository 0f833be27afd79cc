import { z } from "zod";
import type { Workload } from "../protocol/devices";
import type { HeadName, PresetName } from "../protocol/runs";

/** The encoder that has no pretraining. */
export const BUILTIN = "builtin";

const LEAST_STEPS_PER_EPOCH = 8;

/** The settings that have no option of their own. A run stores them, so that it resumes the same in any release. */
export const recipeSchema = z.object({
  /** The widths of the word embeddings and the character encoder; 0 leaves one out. */
  wordWidth: z.number(),
  characterFilters: z.number(),
  /** The width of a character's embedding. */
  characterWidth: z.number(),
  encoderDropout: z.number(),
  /** Whether a word is a learned mix of all the frozen encoder's layers. */
  mixesLayers: z.boolean().optional(),
  /** Whether frozen layers, and all of the encoder in prediction, compute in 8-bit integers on the CPU. */
  int8: z.boolean().optional(),
  lstm: z.object({ width: z.number(), layers: z.number(), dropout: z.number() }),
  biaffineWidth: z.number(),
  /** Whether each head gets its paper's maximum span width instead of one that fits the corpus. */
  paperSpanWidths: z.boolean(),
  smoothing: z.number(),
  /**
   * How dev predictions are made flat, to choose the epoch. Under the paper's `flat` decoding an inner entity ousts its
   * outer one whenever it is the likelier, which at small γ is mere noise. `outermost` flattens nested predictions.
   */
  devDecoding: z.enum(["flat", "outermost"]),
  /** Training stops after this many epochs without a better dev score. */
  patience: z.number().optional(),
  schedule: z.object({
    rate: z.number(),
    pretrainedRate: z.number(),
    warmUp: z.number(),
    weightDecay: z.number(),
    isConstant: z.boolean().optional(),
    sumsLosses: z.boolean().optional(),
  }),
});
export type Recipe = z.infer<typeof recipeSchema>;

export interface Preset {
  readonly title: string;
  readonly description: string;
  readonly encoder: string;
  readonly downloadBytes: number;
  readonly head: HeadName;
  readonly gamma: number;
  readonly batchSize: number;
  readonly topLayers?: number;
  /** A small corpus gets more epochs, as many as make `steps`, within these bounds. */
  readonly epochs: { readonly least: number; readonly most: number; readonly steps: number };
  /** Seconds of one Zen 5 core for a million words: in each epoch with the biaffine head, and once for `frozen`. */
  readonly costs: Readonly<Partial<Record<Workload, number>>>;
  readonly recipe: Recipe;
}

const fineTuning: Recipe = {
  wordWidth: 0,
  // Spelling gives back the letter case that small encoders drop.
  characterFilters: 64,
  characterWidth: 24,
  encoderDropout: 0.1,
  int8: true,
  lstm: { width: 128, layers: 1, dropout: 0.2 },
  biaffineWidth: 96,
  paperSpanWidths: false,
  smoothing: 0.1,
  devDecoding: "outermost",
  schedule: { rate: 3e-3, pretrainedRate: 1.5e-4, warmUp: 0.1, weightDecay: 0.01 },
};

/** A small model over a learned mix of a base-size encoder's layers, which are computed once. */
const overFrozen = {
  head: "biaffine",
  gamma: 0,
  batchSize: 32,
  topLayers: 0,
  epochs: { least: 5, most: 30, steps: 2000 },
  costs: { recurrent: 220, frozen: 1400 },
  recipe: {
    wordWidth: 0,
    characterFilters: 96,
    characterWidth: 24,
    encoderDropout: 0,
    mixesLayers: true,
    int8: true,
    lstm: { width: 128, layers: 1, dropout: 0.3 },
    biaffineWidth: 96,
    paperSpanWidths: false,
    smoothing: 0.1,
    devDecoding: "outermost",
    schedule: { rate: 4e-3, pretrainedRate: 0, warmUp: 0.05, weightDecay: 0.01 },
  },
} as const;

const roberta = { encoder: "FacebookAI/roberta-base", downloadBytes: 500_175_000 };
const multilingualBert = { encoder: "google-bert/bert-base-multilingual-cased", downloadBytes: 716_253_000 };

export const presets: Readonly<Record<PresetName, Preset>> = {
  builtin: {
    title: "Built-in",
    description: "Characters, words and a BiLSTM, learned from your corpus alone. Any language, no download.",
    encoder: BUILTIN,
    downloadBytes: 0,
    head: "biaffine",
    gamma: 0,
    batchSize: 32,
    epochs: { least: 6, most: 40, steps: 2800 },
    costs: { recurrent: 70 },
    recipe: {
      wordWidth: 96,
      characterFilters: 96,
      characterWidth: 24,
      encoderDropout: 0,
      lstm: { width: 128, layers: 1, dropout: 0.3 },
      biaffineWidth: 64,
      paperSpanWidths: false,
      smoothing: 0.1,
      devDecoding: "outermost",
      schedule: { rate: 8e-3, pretrainedRate: 0, warmUp: 0.05, weightDecay: 0.01 },
    },
  },
  quick: {
    title: "Quick",
    description: "Fine-tunes a small English encoder.",
    encoder: "sentence-transformers/all-MiniLM-L6-v2",
    downloadBytes: 91_335_000,
    head: "biaffine",
    gamma: 0,
    batchSize: 32,
    epochs: { least: 3, most: 20, steps: 1200 },
    costs: { recurrent: 70, transformer: 1300 },
    recipe: fineTuning,
  },
  multilingual: {
    title: "Multilingual",
    description: "Reads your corpus once with a BERT that knows 104 languages, and trains a small model on that.",
    ...multilingualBert,
    ...overFrozen,
  },
  frozen: {
    title: "Frozen",
    description: "Reads your English corpus once with RoBERTa-base, and trains a small model on that.",
    ...roberta,
    ...overFrozen,
  },
  base: {
    title: "Base",
    description:
      "Fine-tunes the top eight layers of RoBERTa-base, or of an encoder for your field. It takes hours on a CPU.",
    ...roberta,
    head: "biaffine",
    gamma: 0.01,
    batchSize: 32,
    topLayers: 8,
    epochs: { least: 4, most: 20, steps: 1800 },
    costs: { recurrent: 70, transformer: 5400, frozen: 350 },
    recipe: { ...fineTuning, schedule: { ...fineTuning.schedule, pretrainedRate: 6e-5 } },
  },
  paper: {
    title: "Paper",
    description: "The nested-from-flat paper's recipe: RoBERTa-base with DSpERT for 20 epochs. It wants a GPU.",
    ...roberta,
    head: "dspert",
    gamma: 0.01,
    batchSize: 48,
    epochs: { least: 20, most: 20, steps: 0 },
    costs: { recurrent: 200, transformer: 7000 },
    recipe: {
      wordWidth: 0,
      characterFilters: 0,
      characterWidth: 0,
      encoderDropout: 0.2,
      lstm: { width: 200, layers: 1, dropout: 0.5 },
      biaffineWidth: 150,
      paperSpanWidths: true,
      smoothing: 0.1,
      devDecoding: "flat",
      schedule: { rate: 2.5e-3, pretrainedRate: 1.5e-5, warmUp: 0.2, weightDecay: 0.01 },
    },
  },
  bsnlp: {
    title: "BSNLP",
    description: "The multi-source paper's recipe: a BiLSTM-CRF over frozen multilingual BERT. Flat entities only.",
    ...multilingualBert,
    head: "crf",
    gamma: 0,
    batchSize: 64,
    topLayers: 0,
    epochs: { least: 75, most: 75, steps: 0 },
    costs: { recurrent: 400, frozen: 1400 },
    recipe: {
      wordWidth: 0,
      characterFilters: 128,
      characterWidth: 16,
      encoderDropout: 0,
      mixesLayers: true,
      int8: true,
      lstm: { width: 200, layers: 2, dropout: 0.5 },
      biaffineWidth: 150,
      paperSpanWidths: false,
      smoothing: 0.1,
      devDecoding: "outermost",
      patience: 25,
      schedule: { rate: 1e-3, pretrainedRate: 0, warmUp: 0, weightDecay: 0, isConstant: true, sumsLosses: true },
    },
  },
};

/** A tiny corpus gets smaller batches, or its epochs would hold too few steps to learn anything. */
export function defaultBatchSize(preset: PresetName, sentences: number): number {
  return Math.min(presets[preset].batchSize, Math.ceil(sentences / LEAST_STEPS_PER_EPOCH));
}

export function defaultEpochs(
  preset: PresetName,
  sentences: number,
  batchSize = defaultBatchSize(preset, sentences),
): number {
  const { least, most, steps } = presets[preset].epochs;
  return Math.max(least, Math.min(most, Math.ceil(steps / Math.max(1, Math.ceil(sentences / batchSize)))));
}
