import { Tensor } from "../../tensor/tensor";
import { zeroValues } from "../../tensor/values";
import type { TransformerConfig, TransformerSpec } from "../architecture";
import type { Pass } from "../pass";
import { dropout } from "./dropout";
import type { Sequences } from "./sequences";

/** Packed rows, and how they divide into sequences. */
export interface Packed {
  readonly x: Tensor;
  readonly sequences: Sequences;
}

/** How attention learns where its rows are, in the families whose embeddings do not say. */
export interface Positioning {
  /** Applied to the packed queries and keys. */
  readonly turn?: (x: Tensor) => Tensor;
  /** Added to the scores, from q and k as [sequences, heads, longest, d]. `project` is the layer's own projection. */
  readonly bias?: (q: Tensor, k: Tensor, project: (part: "query" | "key", x: Tensor) => Tensor) => Tensor;
}

/** What a block attends with. For self-attention, `queries` are the `context`. */
export interface Attending {
  readonly queries: Packed;
  readonly context: Packed;
  /** Added to scores of shape [sequences, heads, queries, context]. */
  readonly mask: Tensor;
  readonly positioning?: Positioning;
}

/** Pretrained weights under BERT's names. A `prefix` makes copies that train separately. */
export class PretrainedLayers {
  readonly config: TransformerConfig;

  constructor(
    private readonly pass: Pass,
    private readonly spec: TransformerSpec,
    private readonly prefix = "",
  ) {
    this.config = spec.config;
  }

  block(index: number, attending: Attending): Tensor {
    return this.config.modern ? this.preNormBlock(index, attending) : this.postNormBlock(index, attending);
  }

  /** A block's result as a head should see it. Pre-norm blocks leave normalising it to this. */
  output(x: Tensor): Tensor {
    return this.config.modern ? this.layerNorm("final_norm", x) : x;
  }

  layerNorm(name: string, x: Tensor): Tensor {
    return x.layerNorm(this.weight(`${name}.weight`, x.width), this.bias(name, x.width), this.config.epsilon);
  }

  dropout(x: Tensor): Tensor {
    return dropout(this.pass, x, this.spec.dropout);
  }

  weight(name: string, ...shape: number[]): Tensor {
    return this.pass.parameter(this.prefix + name, shape, { pretrained: name });
  }

  /** Devlin et al. (2019). */
  private postNormBlock(index: number, attending: Attending): Tensor {
    const { width, innerWidth } = this.config;
    const name = `encoder.layer.${index}`;
    const attended = this.attention(`${name}.attention`, attending);
    const x = this.layerNorm(`${name}.attention.output.LayerNorm`, attended.add(attending.queries.x));

    const inner = this.linear(`${name}.intermediate.dense`, x, innerWidth).map("gelu");
    const output = this.dropout(this.linear(`${name}.output.dense`, inner, width));
    return this.layerNorm(`${name}.output.LayerNorm`, output.add(x));
  }

  /** Warner et al. (2024), with a gated inner layer. The first block reads embeddings that are normalised already. */
  private preNormBlock(index: number, attending: Attending): Tensor {
    const { width, innerWidth } = this.config;
    const name = `encoder.layer.${index}`;
    const normalised = (rows: Packed): Packed =>
      index === 0 ? rows : { ...rows, x: this.layerNorm(`${name}.attention.LayerNorm`, rows.x) };
    const queries = normalised(attending.queries);
    const context = attending.context === attending.queries ? queries : normalised(attending.context);
    const x = attending.queries.x.add(this.attention(`${name}.attention`, { ...attending, queries, context }));

    const n = this.layerNorm(`${name}.intermediate.LayerNorm`, x);
    const inner = this.linear(`${name}.intermediate.dense`, n, innerWidth).map("gelu");
    const gated = inner.mul(this.linear(`${name}.intermediate.gate`, n, innerWidth));
    return x.add(this.dropout(this.linear(`${name}.output.dense`, gated, width)));
  }

  private attention(name: string, { queries, context, mask, positioning = {} }: Attending): Tensor {
    const { width, heads, disentangled } = this.config;
    const byHead = (part: string, { x, sequences }: Packed, { turn }: Positioning = {}): Tensor => {
      const projected = this.linear(`${name}.self.${part}`, x, width);
      return sequences
        .pad(turn?.(projected) ?? projected)
        .reshape([sequences.count, sequences.longest, heads, width / heads])
        .transpose(0, 2, 1, 3);
    };
    const q = byHead("query", queries, positioning);
    const k = byHead("key", context, positioning);
    const v = byHead("value", context);

    const content = q.matmul(k, { transposeRight: true });
    const bias = positioning.bias?.(q, k, (part, x) => this.linear(`${name}.self.${part}`, x, width));
    const terms = disentangled ? 3 : 1;
    const scores = (bias ? content.add(bias) : content).mul(1 / Math.sqrt((terms * width) / heads));
    const mixed = this.dropout(scores.add(mask).softmax()).matmul(v);
    const { sequences } = queries;
    const packed = sequences.pack(mixed.transpose(0, 2, 1, 3).reshape([sequences.count, sequences.longest, width]));
    return this.dropout(this.linear(`${name}.output.dense`, packed, width));
  }

  /** In 8-bit integers where the pass asks for that. */
  private linear(name: string, x: Tensor, width: number): Tensor {
    const [weight, bias] = [this.weight(`${name}.weight`, width, x.width), this.bias(name, width)];
    const matrix = `${this.prefix}${name}.weight`;
    if (this.spec.int8) this.pass.roundable.set(matrix, x);
    const { centres, constants } = this.pass.options;
    const centre = centres?.get(matrix);
    if (!centre) return x.linear(weight, bias);
    return x.int8Linear({
      weight: constants!.get(matrix)!,
      bias: constants!.get(`${this.prefix}${name}.bias`)!,
      centre,
    });
  }

  /** ModernBERT has none. */
  private bias(name: string, width: number): Tensor {
    return this.config.modern ? Tensor.constant(zeroValues([width])) : this.weight(`${name}.bias`, width);
  }
}
