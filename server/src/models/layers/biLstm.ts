import { fusedLstm, lstmRecurrence } from "../../tensor/lstm";
import { Tensor } from "../../tensor/tensor";
import { lstmBias, lstmWeights } from "../initializers";
import type { Pass } from "../pass";
import type { Sequences } from "./sequences";

/** [rows, in] to [rows, 2 · width]. */
export function biLstm(pass: Pass, name: string, x: Tensor, sequences: Sequences, width: number): Tensor {
  const directions = ["forward", "backward"].map((direction) => {
    const W = pass.parameter(`${name}.${direction}.W`, [4 * width, x.width], lstmWeights);
    const R = pass.parameter(`${name}.${direction}.R`, [4 * width, width], lstmWeights);
    const b = pass.parameter(`${name}.${direction}.b`, [4 * width], lstmBias);
    const backward = direction === "backward";
    return pass.options.training
      ? sequences.recur(x.linear(W, b), backward, (z) => lstmRecurrence(z, R))
      : sequences.recur(x, backward, (steps) => fusedLstm(steps, W, R, b));
  });
  return Tensor.concat(directions);
}
