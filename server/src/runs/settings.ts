import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../base/errors";
import { deviceNames } from "../protocol/devices";
import { headNames, presetNames, type PresetName, type RunRequest, type RunSettings } from "../protocol/runs";
import { BUILTIN, defaultBatchSize, defaultEpochs, presets } from "./presets";

const paths = z.array(z.string());

export const settingsSchema: z.ZodType<RunSettings> = z.object({
  train: paths.min(1),
  dev: paths,
  test: paths,
  format: z.string().optional(),
  acceptScored: z.boolean().optional(),
  rename: z.record(z.string(), z.string().min(1)).optional(),
  types: z.array(z.string()).min(1).optional(),
  devTopic: z.string().optional(),
  preset: z.enum(presetNames),
  encoder: z.string().min(1),
  head: z.enum(headNames),
  gamma: z.number().min(0).max(1),
  supervision: z.enum(["flat", "keep-inner", "gold"]),
  epochs: z.int().positive(),
  batchSize: z.int().positive(),
  topLayers: z.int().nonnegative().optional(),
  seed: z.int(),
  device: z.enum(deviceNames),
  threads: z.int().positive().optional(),
});

/** Fills in a request from its preset, and checks it. */
export function resolveSettings(request: RunRequest, trainingSentences: number): RunSettings {
  const name = presetFor(request);
  const preset = presets[name];
  const {
    encoder = preset.encoder,
    supervision = "flat",
    batchSize = defaultBatchSize(name, trainingSentences),
  } = request;
  const absolute = (given: readonly string[] = []): string[] => given.map((path) => resolve(path));

  const parsed = settingsSchema.safeParse({
    train: absolute(request.train),
    dev: absolute(request.dev),
    test: absolute(request.test),
    format: request.format,
    acceptScored: request.acceptScored,
    rename: request.rename,
    types: request.types,
    devTopic: request.devTopic,
    preset: name,
    encoder: encoder !== BUILTIN && existsSync(encoder) ? resolve(encoder) : encoder,
    head: request.head ?? preset.head,
    // Complete labels leave nothing hidden, so every unlabelled span is a negative.
    gamma: request.gamma ?? (supervision === "gold" ? 1 : preset.gamma),
    supervision,
    epochs: request.epochs ?? defaultEpochs(name, trainingSentences, batchSize),
    batchSize,
    topLayers: request.topLayers ?? preset.topLayers,
    seed: request.seed ?? 1,
    device: request.device ?? "auto",
    threads: request.threads || undefined,
  });
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new UserError(`The setting "${issue!.path.join(".")}" is not valid: ${issue!.message}.`, "Correct it.");
  }
  refuseImpossible(parsed.data);
  return parsed.data;
}

/** Rates that suit a pretrained encoder do not suit the built-in one, so the encoder can overrule the preset. */
function presetFor({ preset = "builtin", encoder }: RunRequest): PresetName {
  if (encoder === BUILTIN) return "builtin";
  return encoder !== undefined && preset === "builtin" ? "quick" : preset;
}

function refuseImpossible({ preset, encoder, head, topLayers, supervision }: RunSettings): void {
  if (encoder === BUILTIN && head === "dspert") {
    throw new UserError(
      "DSpERT copies the top layers of a pretrained encoder, and the builtin encoder has none.",
      "Choose another head, or a preset such as quick.",
    );
  }
  if (encoder === BUILTIN && topLayers !== undefined) {
    throw new UserError("The builtin encoder has no layers to freeze.", "Leave out the number of top layers.");
  }
  if (presets[preset].recipe.mixesLayers && topLayers !== 0) {
    throw new UserError(
      `The preset ${preset} mixes the layers of a frozen encoder, so none of them can train.`,
      "Leave out the number of top layers, or choose another preset.",
    );
  }
  if (head === "crf" && supervision !== "flat") {
    throw new UserError(
      "A CRF gives each word one tag, so it cannot learn inner entities.",
      "Train it on flat labels, or choose another head.",
    );
  }
  if (head === "dspert" && topLayers === 0) {
    throw new UserError("DSpERT copies the layers that train, and none would.", "Train at least one top layer.");
  }
}
