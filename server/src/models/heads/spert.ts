import { Tensor } from "../../tensor/tensor";
import { dropout } from "../layers/dropout";
import { linear } from "../layers/linear";
import { maxPooled, pooledRow } from "../layers/maxPooling";
import { perSpan, widthEmbedding, type Head } from "./head";

/** Eberts and Ulges (2020), without the sentence vector: z = [max of h over the span ; w], logits = W_o z + b. */
export const spert: Head = (pass, { h }, { head, types }) => {
  const rows = perSpan(pass, "pooled", pooledRow);
  const pooled = maxPooled(dropout(pass, h, 0.5), head.maxSpanWidth).gatherRows(rows, { distinct: true });
  const z = Tensor.concat([pooled, dropout(pass, widthEmbedding(pass, head), 0.5)]);
  return { logits: linear(pass, "head.output", z, types.length + 1), z };
};
