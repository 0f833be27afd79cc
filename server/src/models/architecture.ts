import { z } from "zod";
import { headNames } from "../protocol/runs";

const size = z.int().positive();
const rate = z.number().min(0).lt(1);

/** DeBERTa's attention, which embeds distances in twice this many buckets. */
const disentangled = z.object({ buckets: size, maxDistance: size });

/** A layer of ModernBERT: the base of its rotary positions, and how far it attends if not everywhere. */
const modernLayer = z.object({ theta: z.number().positive(), reach: size.optional() });

/** The shape of a pretrained encoder, whichever family it is from. */
const transformerConfig = z.object({
  layers: size,
  width: size,
  heads: size,
  innerWidth: size,
  vocabulary: size,
  positions: size,
  /** RoBERTa's positions start after its padding id. */
  firstPosition: z.int().nonnegative(),
  /** Only BERT and the RoBERTas have any. */
  tokenTypes: z.int().nonnegative(),
  epsilon: z.number().positive(),
  /** With neither of these, it is a BERT, which adds positions to its embeddings. */
  disentangled: disentangled.optional(),
  modern: z.array(modernLayer).optional(),
});

/** All that is needed, with the weights and a tokenizer, to build a model again. It is stored as `model.json`. */
export const architectureSchema = z.object({
  types: z.array(z.string()).min(1),
  /** The types that are reported, when not all are. */
  targetTypes: z.array(z.string()).optional(),
  /** A word's vector is made of whichever of these three are present. */
  transformer: z
    .object({
      name: z.string(),
      config: transformerConfig,
      /** How many layers train, from the top. Absent when all do, with the embeddings. */
      topLayers: z.int().nonnegative().optional(),
      /** A word is a learned mix of all layers at its first piece, instead of the top layer's mean over its pieces. */
      mixesLayers: z.boolean().optional(),
      dropout: rate,
      /** Layers that are not being trained compute in 8-bit integers on the CPU. */
      int8: z.boolean().optional(),
    })
    .optional(),
  words: z.object({ vocabulary: z.array(z.string()), width: size }).optional(),
  characters: z.object({ alphabet: z.array(z.string()), width: size, filters: size }).optional(),
  /** `width` is per direction. */
  lstm: z.object({ width: size, layers: size, dropout: rate }),
  head: z.object({
    name: z.enum(headNames),
    /** Of the biaffine's two projections, or of DSpERT's hidden layer. */
    width: size,
    /** K: wider spans are neither trained nor predicted. */
    maxSpanWidth: size,
    /** W: wider spans share the last width embedding. */
    widthEmbeddings: size,
  }),
});

export type Architecture = z.infer<typeof architectureSchema>;
export type TransformerSpec = NonNullable<Architecture["transformer"]>;
export type TransformerConfig = z.infer<typeof transformerConfig>;
export type Disentangled = z.infer<typeof disentangled>;
