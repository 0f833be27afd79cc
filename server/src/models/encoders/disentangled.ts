import { product } from "../../tensor/shape";
import type { Tensor } from "../../tensor/tensor";
import { ints } from "../../tensor/values";
import type { Disentangled } from "../architecture";
import { largest, type Batch } from "../batch";
import type { Sequences } from "../layers/sequences";
import type { Positioning, PretrainedLayers } from "../layers/transformerBlock";
import type { Pass } from "../pass";

/** The embeddings P of the distances that a batch has, from 1 − T to T − 1: [distances, width]. */
export function distanceEmbeddings(
  pass: Pass,
  layers: PretrainedLayers,
  spec: Disentangled,
  lengthsOf: (batch: Batch) => readonly number[],
): Tensor {
  const buckets = pass.indexes("distances.bucket", "distances", (batch) =>
    bucketsUpTo(largest(lengthsOf(batch)), spec),
  );
  const table = layers.weight("encoder.rel_embeddings.weight", 2 * spec.buckets, layers.config.width);
  return layers.layerNorm("encoder.LayerNorm", table.gatherRows(buckets));
}

/** The table's row for each distance from 1 − T to T − 1. Near ones have their own, and far ones share by their logarithm. */
export function bucketsUpTo(T: number, { buckets, maxDistance }: Disentangled): number[] {
  const near = Math.floor(buckets / 2);
  return Array.from({ length: 2 * T - 1 }, (_, index) => {
    const distance = index + 1 - T;
    const far = Math.log(Math.abs(distance) / near) / Math.log((maxDistance - 1) / near);
    const bucket = Math.abs(distance) <= near ? distance : Math.sign(distance) * (near + Math.ceil(far * (near - 1)));
    return Math.max(0, Math.min(2 * buckets - 1, buckets + bucket));
  });
}

/** DeBERTa's positions (He et al., 2021): the score q_i · k_j gains q_i · K(P_{i−j}) + k_j · Q(P_{i−j}). */
export function disentangled(
  pass: Pass,
  P: Tensor,
  { count, longest }: Sequences,
  lengthsOf: (batch: Batch) => readonly number[],
): Positioning {
  // Each position is multiplied with every distance once, and each pair then picks its own.
  const term = (x: Tensor, projected: Tensor, side: "query" | "key"): Tensor => {
    const [heads, d] = [x.shape[1]!, x.width];
    const positions = x.transpose(1, 0, 2, 3).reshape([heads, product([count, longest]), d]);
    const distances = projected.reshape([P.rows, heads, d]).transpose(1, 0, 2);
    const products = positions.matmul(distances, { transposeRight: true }).transpose(1, 2, 0).asMatrix();
    const cells = pass.intInput(`distances.${side}`, [count, longest, longest], (batch) => {
      const [B, T] = [lengthsOf(batch).length, largest(lengthsOf(batch))];
      const data = new Int32Array(B * T * T).map((_, cell) => {
        const [b, i, j] = [Math.floor(cell / (T * T)), Math.floor(cell / T) % T, cell % T];
        return (b * T + (side === "query" ? i : j)) * (2 * T - 1) + i - j + T - 1;
      });
      return ints(data, [B, T, T]);
    });
    return products.gatherRows(cells, { distinct: true }); // [B, T, T, heads]
  };
  return {
    bias: (q, k, project) =>
      term(q, project("key", P), "query")
        .add(term(k, project("query", P), "key"))
        .transpose(0, 3, 1, 2),
  };
}
