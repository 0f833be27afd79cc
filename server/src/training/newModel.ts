import { typesIn, type LabelledSentence } from "../corpus/document";
import { widthOf } from "../corpus/span";
import type { Architecture } from "../models/architecture";
import { charactersOf } from "../models/encoders/characters";
import { vocabularyForm } from "../models/encoders/words";
import { Model } from "../models/model";
import type { Weights } from "../models/pass";
import type { PretrainedEncoder } from "../models/pretrained/encoderFiles";
import { Random } from "../models/random";
import { MAX_WINDOW_WORDS } from "../models/windows";
import type { RunSettings } from "../protocol/runs";
import type { Recipe } from "../runs/presets";

const DSPERT_WIDTH = 300;

type Choices = Pick<RunSettings, "encoder" | "head" | "topLayers" | "types">;

/** The model that a recipe gives for a training set, which decides its types, vocabularies and span widths. */
export function newModel(
  { encoder: name, head, topLayers, types }: Choices,
  recipe: Recipe,
  sentences: readonly LabelledSentence[],
  encoder?: PretrainedEncoder,
): Model {
  const entities = sentences.flatMap((sentence) => sentence.entities);
  const words = sentences.flatMap((sentence) => sentence.tokens);
  const widths = entities.map(widthOf).sort((a, b) => a - b);
  const percentile = (share: number): number => widths[Math.ceil(share * (widths.length - 1))]!;
  const maxSpanWidth = maxSpanWidthOf(head, percentile(0.995), recipe.paperSpanWidths);

  const architecture: Architecture = {
    types: typesIn(sentences),
    targetTypes: types && [...types],
    transformer: encoder && {
      name,
      config: encoder.config,
      topLayers,
      mixesLayers: recipe.mixesLayers,
      dropout: recipe.encoderDropout,
      // ModernBERT's upper layers lose too much to rounding, and DeBERTa's have not been shown not to.
      int8: recipe.int8 && !encoder.config.modern && !encoder.config.disentangled,
    },
    lstm: recipe.lstm,
    head: {
      name: head,
      width: head === "dspert" ? DSPERT_WIDTH : recipe.biaffineWidth,
      maxSpanWidth,
      widthEmbeddings: Math.min(maxSpanWidth, percentile(0.975)),
    },
  };
  if (recipe.wordWidth > 0) {
    architecture.words = { vocabulary: recurring(words.map(vocabularyForm)), width: recipe.wordWidth };
  }
  if (recipe.characterFilters > 0) {
    const alphabet = recurring([...new Set(words)].flatMap(charactersOf));
    architecture.characters = { alphabet, width: recipe.characterWidth, filters: recipe.characterFilters };
  }
  return new Model(architecture, encoder?.wordPieces);
}

export function initialWeights(model: Model, seed: number, encoder?: PretrainedEncoder): Weights {
  return new Map(
    model.parameters().map(({ name, shape, source }) => {
      if ("pretrained" in source) return [name, encoder!.tensor(source.pretrained, shape)];
      return [name, { shape, data: source(shape, new Random(seed, name)) }];
    }),
  );
}

/** @param covering The width that all but a two-hundredth of the entities fit in. */
function maxSpanWidthOf(head: Choices["head"], covering: number, asInPaper: boolean): number {
  if (head === "dspert") return Math.max(2, Math.min(20, covering));
  if (asInPaper) return head === "spert" ? 10 : MAX_WINDOW_WORDS;
  return Math.max(10, Math.min(32, covering));
}

/** What occurs only once is left unknown, which is how the model learns what to do with unknowns. */
function recurring(items: readonly string[]): string[] {
  const [once, again] = [new Set<string>(), new Set<string>()];
  for (const item of items) (once.has(item) ? again : once).add(item);
  return [...again].sort();
}
