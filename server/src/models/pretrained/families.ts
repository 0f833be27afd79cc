import { z } from "zod";
import type { TransformerConfig } from "../architecture";

const size = z.int().positive();
const common = { vocab_size: size, max_position_embeddings: size };

const bertLike = z
  .object({
    ...common,
    model_type: z.enum(["bert", "roberta", "xlm-roberta"]),
    num_hidden_layers: size,
    hidden_size: size,
    num_attention_heads: size,
    intermediate_size: size,
    type_vocab_size: size.default(2),
    layer_norm_eps: z.number().positive().default(1e-12),
    pad_token_id: z.int().nonnegative().nullish(),
    hidden_act: z.literal("gelu").optional(),
    position_embedding_type: z.literal("absolute").optional(),
  })
  .transform((config) => ({
    layers: config.num_hidden_layers,
    width: config.hidden_size,
    heads: config.num_attention_heads,
    innerWidth: config.intermediate_size,
    vocabulary: config.vocab_size,
    positions: config.max_position_embeddings,
    firstPosition: config.model_type === "bert" ? 0 : (config.pad_token_id ?? 1) + 1,
    tokenTypes: config.type_vocab_size,
    epsilon: config.layer_norm_eps,
  }));

const distilBert = z
  .object({
    ...common,
    model_type: z.literal("distilbert"),
    n_layers: size,
    dim: size,
    n_heads: size,
    hidden_dim: size,
    activation: z.literal("gelu").optional(),
  })
  .transform((config) => ({
    layers: config.n_layers,
    width: config.dim,
    heads: config.n_heads,
    innerWidth: config.hidden_dim,
    vocabulary: config.vocab_size,
    positions: config.max_position_embeddings,
    firstPosition: 0,
    tokenTypes: 0,
    epsilon: 1e-12,
  }));

/** Reads the `config.json` of any supported family. */
export const hubConfigSchema: z.ZodType<TransformerConfig> = z.discriminatedUnion("model_type", [bertLike, distilBert]);

const renamings: [RegExp, string][] = [
  [/^(bert|roberta|distilbert)\./, ""],
  [/\.gamma$/, ".weight"],
  [/\.beta$/, ".bias"],
  [/^transformer\./, "encoder."],
  [/\.q_lin\./, ".self.query."],
  [/\.k_lin\./, ".self.key."],
  [/\.v_lin\./, ".self.value."],
  [/\.out_lin\./, ".output.dense."],
  [/\.sa_layer_norm\./, ".attention.output.LayerNorm."],
  [/\.ffn\.lin1\./, ".intermediate.dense."],
  [/\.ffn\.lin2\./, ".output.dense."],
  [/\.output_layer_norm\./, ".output.LayerNorm."],
];

/** The name that a bare BERT gives to a tensor of any family's checkpoint. */
export function bertName(stored: string): string {
  return renamings.reduce((name, [pattern, replacement]) => name.replace(pattern, replacement), stored);
}
