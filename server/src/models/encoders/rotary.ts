import { Tensor } from "../../tensor/tensor";
import { floats } from "../../tensor/values";
import type { TransformerConfig } from "../architecture";
import { MASKED } from "../layers/sequences";
import type { Positioning } from "../layers/transformerBlock";
import type { Pass } from "../pass";

/**
 * ModernBERT's positions (Su et al., 2021): channels i and i + d/2 of a head form a point, which position p turns by
 * the angle p · θ^(−2i/d).
 * @param positions Of each packed row.
 */
export function rotary(pass: Pass, config: TransformerConfig, theta: number, positions: Tensor): Positioning {
  const d = config.width / config.heads;
  const lookUp = (name: "cos" | "sin"): Tensor =>
    pass.once(`rotary.${name}.${theta}`, () => {
      const table = new Float32Array(config.positions * (d / 2)).map((_, index) => {
        const [position, i] = [Math.floor(index / (d / 2)), index % (d / 2)];
        return Math[name](position * theta ** ((-2 * i) / d));
      });
      const rows = Tensor.constant(floats(table, [config.positions, d / 2])).gatherRows(positions);
      return rows.reshape([positions.rows, 1, d / 2]);
    });
  return {
    turn(x) {
      const [cos, sin] = [lookUp("cos"), lookUp("sin")];
      const [a, b] = x.reshape([x.rows, config.heads, d]).split(2) as [Tensor, Tensor];
      return Tensor.concat([a.mul(cos).sub(b.mul(sin)), b.mul(cos).add(a.mul(sin))]).reshape(x.shape);
    },
  };
}

/**
 * [longest, longest]: hides the positions that lie farther apart than `reach`.
 * @param steps 0, 1, … up to the longest.
 */
export function reachMask(steps: Tensor, reach: number): Tensor {
  const distances = steps.reshape([steps.rows, 1]).sub(steps);
  return distances
    .square()
    .greater(reach ** 2)
    .mul(MASKED);
}
