import { scan, withGradient } from "../../tensor/scan";
import { Tensor } from "../../tensor/tensor";
import { firstWords, sentenceLengths, wordsOf, type Batch } from "../batch";
import { xavierNormal } from "../initializers";
import { dropout } from "../layers/dropout";
import { linear } from "../layers/linear";
import { Sequences } from "../layers/sequences";
import type { Pass } from "../pass";
import { tagsFor } from "../tagging";
import { firstWordRows, lastWordRows, type Head } from "./head";

/** The name of the parameter whose [j, k] scores tag k after tag j. */
export const TRANSITIONS = "head.transitions";

/**
 * A linear-chain CRF (Lafferty et al., 2001), which tags words and so finds flat entities only:
 * score(y) = Σ emit_i[y_i] + Σ trans[y_i, y_{i+1}], and loss = log Σ_y′ exp score(y′) − score(y).
 */
export const crf: Head = (pass, { h }, { types, lstm }) => {
  const K = tagsFor(types).length;
  const emit = linear(pass, "head.output", dropout(pass, h, lstm.dropout), K); // [words, K]
  const trans = pass.parameter(TRANSITIONS, [K, K], xavierNormal);
  return {
    logits: emit,
    z: Tensor.concat([h.gatherRows(firstWordRows(pass)), h.gatherRows(lastWordRows(pass))]),
    loss: (y) => {
      const steps = before(pass, y).matmul(y, { transposeLeft: true }); // How often each transition is taken.
      return logPartition(pass, emit, trans).sub(emit.mul(y).total()).sub(trans.mul(steps).total());
    },
  };
};

/** log Σ_y exp score(y), summed over the sentences. Its gradient is the marginals, from forward and backward sums. */
export function logPartition(pass: Pass, emit: Tensor, trans: Tensor): Tensor {
  const [words, K] = [Sequences.ofWords(pass), emit.width];
  const alpha = words.recur(emit, false, (steps) => pathSums(steps, trans.transpose(1, 0)));
  const value = alpha
    .gatherRows(pass.indexes("sentences.last", "sentences", lastWords))
    .logSumExp()
    .total();

  // Like α, this β includes the word's own emission.
  const beta = words.recur(emit, true, (steps) => pathSums(steps, trans));
  const ofTags = alpha.add(beta).sub(emit).softmax();
  const pairs = alpha
    .shiftRows(1)
    .reshape(["words", K, 1])
    .add(trans)
    .add(beta.reshape(["words", 1, K]));
  const ofPairs = pairs
    .reshape(["words", K * K])
    .softmax()
    .mul(hasWordBefore(pass))
    .sum(0)
    .reshape([K, K]);
  return withGradient(value, [emit, trans], (dy) => [ofTags.mul(dy), ofPairs.mul(dy)]);
}

/** α_i[k] = emit_i[k] + logsumexp_j(α_{i−1}[j] + into[k, j]), on [time, sentences, K]. */
function pathSums(emit: Tensor, into: Tensor): Tensor {
  const shape = emit.shape.slice(1);
  return scan({
    initial: [Tensor.zeros(shape)],
    over: [emit],
    uses: [into],
    step: ([arriving], [own]) => {
      const alpha = arriving!.add(own!);
      const leaving = alpha.reshape([alpha.rows, 1, alpha.width]).add(into).logSumExp();
      return { states: [leaving.reshape(shape)], emit: alpha };
    },
  });
}

/** Each word gets the row of the word before it in its sentence, or zeros. */
function before(pass: Pass, x: Tensor): Tensor {
  return x.shiftRows(1).mul(hasWordBefore(pass));
}

function hasWordBefore(pass: Pass): Tensor {
  return pass.column("words.hasBefore", "words", (batch) => {
    const flags = new Float32Array(wordsOf(batch).length).fill(1);
    for (const first of firstWords(batch)) flags[first] = 0;
    return flags;
  });
}

function lastWords(batch: Batch): number[] {
  return sentenceLengths(batch).map((length, sentence) => firstWords(batch)[sentence]! + length - 1);
}
