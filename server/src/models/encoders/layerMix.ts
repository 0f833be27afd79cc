import type { Tensor } from "../../tensor/tensor";
import { filled } from "../initializers";
import type { Pass } from "../pass";

const THETA = "mix.theta";

/** The recipe adds 0.1 Σθ² to the loss of a batch of 64. Per sentence, it adds up the same when a batch is split. */
const PENALTY_PER_SENTENCE = 0.1 / 64;

/** Peters et al. (2018): κ Σ_l softmax(θ)_l H^l, from [words, layers · width] to [words, width]. */
export function layerMix(pass: Pass, states: Tensor, layers: number): Tensor {
  const theta = pass.parameter(THETA, [layers], filled(0));
  const kappa = pass.parameter("mix.kappa", [1], filled(1));
  const byLayer = states.reshape([states.rows, layers, states.width / layers]);
  const weights = theta.softmax().mul(kappa).expand([states.rows, 1, layers]);
  return weights.matmul(byLayer).asMatrix();
}

/** Keeps the mix near an even one. */
export function layerMixPenalty(pass: Pass): Tensor {
  const sentences = pass.column("mix.sentences", 1, (batch) => [batch.sentences.length]);
  return pass.parameters.get(THETA)!.tensor.square().mul(sentences).total().mul(PENALTY_PER_SENTENCE);
}
