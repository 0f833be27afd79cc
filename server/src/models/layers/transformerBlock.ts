import type { Tensor } from "../../tensor/tensor";
import type { TransformerSpec } from "../architecture";
import type { Pass } from "../pass";
import { dropout } from "./dropout";
import type { Sequences } from "./sequences";

/** Packed rows, and how they divide into sequences. */
export interface Packed {
  readonly x: Tensor;
  readonly sequences: Sequences;
}

/** Pretrained weights under BERT's names. A `prefix` makes copies that train separately. */
export class PretrainedLayers {
  constructor(
    private readonly pass: Pass,
    private readonly spec: TransformerSpec,
    private readonly prefix = "",
  ) {}

  /**
   * One post-norm block (Devlin et al., 2019). `queries` attend to `context`, which for self-attention is themselves.
   * `mask` is added to scores of shape [sequences, heads, queries, context].
   */
  block(index: number, queries: Packed, context: Packed, mask: Tensor): Tensor {
    const { width, innerWidth } = this.spec.config;
    const name = `encoder.layer.${index}`;
    const attended = this.attention(`${name}.attention.self`, queries, context, mask);
    const projected = this.dropout(this.linear(`${name}.attention.output.dense`, attended, width));
    const x = this.layerNorm(`${name}.attention.output.LayerNorm`, projected.add(queries.x));

    const inner = this.linear(`${name}.intermediate.dense`, x, innerWidth).map("gelu");
    const output = this.dropout(this.linear(`${name}.output.dense`, inner, width));
    return this.layerNorm(`${name}.output.LayerNorm`, output.add(x));
  }

  layerNorm(name: string, x: Tensor): Tensor {
    const [gain, bias] = [this.weight(`${name}.weight`, x.width), this.weight(`${name}.bias`, x.width)];
    return x.layerNorm(gain, bias, this.spec.config.epsilon);
  }

  dropout(x: Tensor): Tensor {
    return dropout(this.pass, x, this.spec.dropout);
  }

  weight(name: string, ...shape: number[]): Tensor {
    return this.pass.parameter(this.prefix + name, shape, { pretrained: name });
  }

  private attention(name: string, queries: Packed, context: Packed, mask: Tensor): Tensor {
    const { width, heads } = this.spec.config;
    const byHead = (part: string, { x, sequences }: Packed): Tensor =>
      sequences
        .pad(this.linear(`${name}.${part}`, x, width))
        .reshape([sequences.count, sequences.longest, heads, width / heads])
        .transpose(0, 2, 1, 3);
    const [q, k, v] = [byHead("query", queries), byHead("key", context), byHead("value", context)];

    const scores = q.matmul(k, { transposeRight: true }).mul(1 / Math.sqrt(width / heads));
    const mixed = this.dropout(scores.add(mask).softmax()).matmul(v);
    const { sequences } = queries;
    return sequences.pack(mixed.transpose(0, 2, 1, 3).reshape([sequences.count, sequences.longest, width]));
  }

  private linear(name: string, x: Tensor, width: number): Tensor {
    const [weight, bias] = [this.weight(`${name}.weight`, width, x.width), this.weight(`${name}.bias`, width)];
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
}
