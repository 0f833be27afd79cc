import { fixed, product } from "../../tensor/shape";
import { Tensor } from "../../tensor/tensor";
import { largest, perBatch, sentenceLengths } from "../batch";
import { filled, orthogonal } from "../initializers";
import { dropout } from "../layers/dropout";
import { reluLayer } from "../layers/linear";
import { Sequences } from "../layers/sequences";
import type { Pass } from "../pass";
import { firstWordRows, lastWordRows, perSpan, widthEmbedding, widthTable, widthRows, type Head } from "./head";

/** Yu et al. (2020): logit_c(s, e) = a_sᵀ U_c g_{e−1} + V_c · [a_s ; g_{e−1} ; w] + b_c. */
export const biaffine: Head = (pass, { h }, { head, types }) => {
  const [D, C] = [head.width, types.length + 1];
  const a = reluLayer(pass, "head.start", dropout(pass, h, 0.4), D); // [words, D]
  const g = reluLayer(pass, "head.end", dropout(pass, h, 0.4), D); // [words, D]
  const w = widthTable(pass, head); // [W, 25]
  const U = pass.parameter("head.U", [C, D, D], orthogonal);
  const V = pass.parameter("head.V", [C, 2 * D + w.width], orthogonal);
  const b = pass.parameter("head.b", [C], filled(0));

  // V splits into three parts, each applied before gathering, so the concatenation is never built for the loss.
  const term = (x: Tensor, from: number, rows: Tensor): Tensor =>
    dropout(pass, x, 0.2)
      .matmul(V.slice(1, from, from + x.width), { transposeRight: true })
      .gatherRows(rows);
  const [first, last] = [firstWordRows(pass), lastWordRows(pass)];
  const logits = bilinear(pass, dropout(pass, a, 0.2), U, dropout(pass, g, 0.2))
    .add(term(a, 0, first))
    .add(term(g, D, last))
    .add(term(w, 2 * D, widthRows(pass, head)))
    .add(b);
  return { logits, z: Tensor.concat([a.gatherRows(first), g.gatherRows(last), widthEmbedding(pass, head)]) };
};

const longestSentence = perBatch((batch) => largest(sentenceLengths(batch)));

/** a_sᵀ U_c g_{e−1} for each span: one product per sentence scores every pair of words, and the spans are picked. */
function bilinear(pass: Pass, a: Tensor, U: Tensor, g: Tensor): Tensor {
  const words = Sequences.ofWords(pass);
  const [B, T, C, D] = [words.count, words.longest, fixed(U.rows), U.width];
  const Ug = g.matmul(U.asMatrix(), { transposeRight: true }); // [words, C·D]
  const ends = words.pad(Ug).reshape([B, product([T, C]), D]);
  const pairs = words.pad(a).matmul(ends, { transposeRight: true }); // [B, T, T·C]
  const cells = perSpan(pass, "cell", ({ sentence, start, end }, batch) => {
    const length = longestSentence(batch);
    return (sentence * length + start) * length + end - 1;
  });
  return pairs.reshape([product([B, T, T]), C]).gatherRows(cells, { distinct: true });
}
