import { z } from "zod";
import type { TransformerConfig } from "../architecture";

export const FAMILIES = "BERT, DistilBERT, RoBERTa, XLM-RoBERTa, DeBERTa-v3 or ModernBERT";

/** No window has more pieces, and a longer table of rotary positions would only take memory. */
const MAX_ROTARY_POSITIONS = 1024;

const size = z.int().positive();
const positive = z.number().positive();
const common = { vocab_size: size, max_position_embeddings: size };

const dimensions = z.object({
  ...common,
  num_hidden_layers: size,
  hidden_size: size,
  num_attention_heads: size,
  intermediate_size: size,
});

function shapeOf(config: z.infer<typeof dimensions>): Omit<TransformerConfig, "epsilon"> {
  return {
    layers: config.num_hidden_layers,
    width: config.hidden_size,
    heads: config.num_attention_heads,
    innerWidth: config.intermediate_size,
    vocabulary: config.vocab_size,
    positions: config.max_position_embeddings,
    firstPosition: 0,
    tokenTypes: 0,
  };
}

const bertLike = dimensions
  .extend({
    model_type: z.enum(["bert", "roberta", "xlm-roberta"]),
    type_vocab_size: size.default(2),
    layer_norm_eps: positive.default(1e-12),
    pad_token_id: z.int().nonnegative().nullish(),
    hidden_act: z.literal("gelu").optional(),
    position_embedding_type: z.literal("absolute").optional(),
  })
  .transform((config) => ({
    ...shapeOf(config),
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

/** Version 3 goes by version 2's name, and is told from it by these settings. */
const debertaV3 = dimensions
  .extend({
    model_type: z.literal("deberta-v2"),
    position_buckets: size,
    max_relative_positions: z.int().default(-1),
    layer_norm_eps: positive.default(1e-7),
    relative_attention: z.literal(true),
    share_att_key: z.literal(true),
    position_biased_input: z.literal(false),
    norm_rel_ebd: z.literal("layer_norm"),
    pos_att_type: z
      .union([z.string(), z.array(z.string())])
      .refine((terms) => terms.includes("c2p") && terms.includes("p2c")),
    type_vocab_size: z.literal(0).optional(),
    conv_kernel_size: z.literal(0).optional(),
    hidden_act: z.literal("gelu").optional(),
  })
  .transform((config) => ({
    ...shapeOf(config),
    epsilon: config.layer_norm_eps,
    disentangled: {
      buckets: config.position_buckets,
      maxDistance: config.max_relative_positions > 0 ? config.max_relative_positions : config.max_position_embeddings,
    },
  }));

const attentionKind = z.enum(["full_attention", "sliding_attention"]);
const rope = z.object({ rope_theta: positive, rope_type: z.literal("default").optional() });

const modernBert = dimensions
  .extend({
    model_type: z.literal("modernbert"),
    norm_eps: positive.default(1e-5),
    local_attention: z.int().min(2).default(128),
    // Transformers 5 writes the first two, where version 4 wrote the next three.
    layer_types: z.array(attentionKind).nullish(),
    rope_parameters: z.partialRecord(attentionKind, rope).nullish(),
    global_attn_every_n_layers: size.default(3),
    global_rope_theta: positive.default(160_000),
    local_rope_theta: positive.default(10_000),
    hidden_activation: z.literal("gelu").optional(),
    attention_bias: z.literal(false).optional(),
    mlp_bias: z.literal(false).optional(),
    norm_bias: z.literal(false).optional(),
  })
  .transform((config) => ({
    ...shapeOf(config),
    positions: Math.min(MAX_ROTARY_POSITIONS, config.max_position_embeddings),
    epsilon: config.norm_eps,
    modern: Array.from({ length: config.num_hidden_layers }, (_, layer) => {
      const byPeriod = layer % config.global_attn_every_n_layers === 0 ? "full_attention" : "sliding_attention";
      const kind = config.layer_types?.[layer] ?? byPeriod;
      const theta = config.rope_parameters?.[kind]?.rope_theta;
      if (kind === "full_attention") return { theta: theta ?? config.global_rope_theta };
      return { theta: theta ?? config.local_rope_theta, reach: Math.floor(config.local_attention / 2) };
    }),
  }));

/** Reads the `config.json` of any supported family. The oldest BERTs were published before it named one. */
export const hubConfigSchema: z.ZodType<TransformerConfig> = z.preprocess(
  (config) => ({ model_type: "bert", ...(config as object) }),
  z.discriminatedUnion("model_type", [bertLike, distilBert, debertaV3, modernBert]),
);

const renamings: [RegExp, string][] = [
  [/^(bert|roberta|distilbert|deberta|model)\./, ""],
  [/\.gamma$/, ".weight"],
  [/\.beta$/, ".bias"],
  // DistilBERT
  [/^transformer\./, "encoder."],
  [/\.q_lin\./, ".self.query."],
  [/\.k_lin\./, ".self.key."],
  [/\.v_lin\./, ".self.value."],
  [/\.out_lin\./, ".output.dense."],
  [/\.sa_layer_norm\./, ".attention.output.LayerNorm."],
  [/\.ffn\.lin1\./, ".intermediate.dense."],
  [/\.ffn\.lin2\./, ".output.dense."],
  [/\.output_layer_norm\./, ".output.LayerNorm."],
  // DeBERTa
  [/\.(query|key|value)_proj\./, ".$1."],
  // ModernBERT
  [/^layers\./, "encoder.layer."],
  [/\.tok_embeddings\./, ".word_embeddings."],
  [/^embeddings\.norm\./, "embeddings.LayerNorm."],
  [/\.attn_norm\./, ".attention.LayerNorm."],
  [/\.attn\.Wo\./, ".attention.output.dense."],
  [/\.mlp_norm\./, ".intermediate.LayerNorm."],
  [/\.mlp\.Wo\./, ".output.dense."],
];

/** Matrices that are stored as one, with the rows of each after those of the last. */
const stacked: [string, string[]][] = [
  [".attn.Wqkv.", [".attention.self.query.", ".attention.self.key.", ".attention.self.value."]],
  [".mlp.Wi.", [".intermediate.dense.", ".intermediate.gate."]],
];

/** The name that a bare BERT would give to a tensor of any family's checkpoint, or to each of its equal parts. */
export function ourNames(stored: string): string[] {
  const name = renamings.reduce((name, [pattern, replacement]) => name.replace(pattern, replacement), stored);
  const [whole, parts] = stacked.find(([whole]) => name.includes(whole)) ?? ["", [""]];
  return parts.map((part) => name.replace(whole, part));
}
