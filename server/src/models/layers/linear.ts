import type { Tensor } from "../../tensor/tensor";
import { filled, kaimingUniform, xavierUniform, type Initializer } from "../initializers";
import type { Pass } from "../pass";

export function linear(pass: Pass, name: string, x: Tensor, width: number, first: Initializer = xavierUniform): Tensor {
  const weight = pass.parameter(`${name}.weight`, [width, x.width], first);
  return x.linear(weight, pass.parameter(`${name}.bias`, [width], filled(0)));
}

export function reluLayer(pass: Pass, name: string, x: Tensor, width: number): Tensor {
  return linear(pass, name, x, width, kaimingUniform).map("relu");
}
