import type { Primitive } from "./primitives";
import type { Node } from "./tensor";
import { fixed, type Shape } from "./shape";
import { Tensor, topologicalOrder } from "./tensor";

/** From the gradient at a node's output to those at its inputs. Broadcasting is undone later, in one place. */
type GradientRule<P extends Primitive> = (dy: Tensor, y: Node<P>, ...inputs: Tensor[]) => Tensor[];

const constant = (): Tensor[] => [];

const none = (_: Tensor, { op }: Tensor): never => {
  throw new Error(`${op} has no gradient. Give it one with withGradient, as lstmRecurrence does.`);
};

const rules: { [P in Primitive]: GradientRule<P> } = {
  input: constant,
  constant,
  zeros: constant,
  noise: constant,
  greater: constant,

  add: (dy) => [dy, dy],
  sub: (dy) => [dy, dy.mul(-1)],
  mul: (dy, _, a, b) => [dy.mul(b), dy.mul(a)],
  div: (dy, y, _, b) => [dy.div(b), dy.mul(y).div(b).mul(-1)],
  maximum: (dy, _, a, b) => {
    const toRight = dy.mul(b.greater(a));
    return [dy.sub(toRight), toRight];
  },
  exp: (dy, y) => [dy.mul(y)],
  sqrt: (dy, y) => [dy.div(y.mul(2))],
  erf: (dy, _, x) => [dy.mul(x.square().mul(-1).map("exp")).mul(2 / Math.sqrt(Math.PI))],
  tanh: (dy, y) => [dy.mul(y.square().oneMinus())],
  sigmoid: (dy, y) => [dy.mul(y).mul(y.oneMinus())],
  relu: (dy, y) => [dy.mul(y.greater(0))],
  // y = x Φ(x), so ∂y/∂x = Φ(x) + x φ(x). With u = x/√2, that is (1 + erf u)/2 + u exp(−u²)/√π.
  gelu: (dy, _, x) => {
    const u = x.mul(Math.SQRT1_2);
    const cumulative = u.map("erf").mul(0.5).add(0.5);
    const density = u.square().mul(-1).map("exp");
    return [dy.mul(cumulative.add(density.mul(u).div(Math.sqrt(Math.PI))))];
  },

  matmul: (dy, { attributes: { transposeLeft, transposeRight } }, a, b) => [
    transposeLeft
      ? b.matmul(dy, { transposeLeft: transposeRight, transposeRight: true })
      : dy.matmul(b, { transposeRight: !transposeRight }),
    transposeRight
      ? dy.matmul(a, { transposeLeft: true, transposeRight: transposeLeft })
      : a.matmul(dy, { transposeLeft: !transposeLeft }),
  ],
  linear: (dy, _, x, weight) => [dy.matmul(weight), dy.matmul(x, { transposeLeft: true }), dy],
  int8Linear: none,
  sum: (dy, _, x) => [dy.expand(x.shape)],
  // Elements that tie for the maximum share its gradient.
  max: (dy, y, x) => {
    const isMax = y.greater(x).oneMinus();
    return [isMax.mul(dy.div(isMax.sum(y.attributes.axis)))];
  },
  softmax: (dy, y) => [y.mul(dy.sub(dy.mul(y).sum(-1)))],
  logSumExp: (dy, _, x) => [dy.mul(x.softmax())],
  // With n = (x − μ)/σ: dx = (dn − mean(dn) − n · mean(dn · n))/σ.
  layerNorm: (dy, { attributes: { epsilon } }, x, gain) => {
    const mean = (values: Tensor): Tensor => values.sum(-1).div(x.width);
    const centred = x.sub(mean(x));
    const deviation = mean(centred.square()).add(epsilon).map("sqrt");
    const n = centred.div(deviation);
    const dn = dy.mul(gain);
    const alongN = n.mul(mean(dn.mul(n)));
    return [dn.sub(mean(dn)).sub(alongN).div(deviation), dy.mul(n), dy];
  },

  reshape: (dy, _, x) => [dy.reshape(x.shape)],
  expand: (dy) => [dy],
  transpose: (dy, { attributes: { order } }) => [dy.transpose(...order.map((_, axis) => order.indexOf(axis)))],
  slice: (dy, { attributes: { axis, from, to } }, x) => [dy.pad(axis, from, fixed(x.shape[axis]) - to)],
  pad: (dy, { attributes: { axis, before } }, x) => [dy.slice(axis, before, before + fixed(x.shape[axis]))],
  concat: (dy, { attributes: { axis } }, ...parts) => {
    let from = 0;
    return parts.map((part) => dy.slice(axis, from, (from += fixed(part.shape[axis]))));
  },
  shiftRows: (dy, { attributes: { by } }) => [dy.shiftRows(-by)],
  gatherRows: (dy, { attributes: hints }, table, indexes) => [
    hints.inverse ? dy.asMatrix().gatherRows(hints.inverse) : dy.scatterRows(indexes, table.rows, hints),
  ],
  scatterRows: (dy, _, __, indexes) => [dy.gatherRows(indexes)],

  lstm: none,
  scan: none,
  withGradient: (dy, { attributes }) => attributes.backward(dy),
};

/** The gradient of a scalar with respect to each of the variables, as more graph. */
export function gradients(loss: Tensor, variables: readonly Tensor[]): Tensor[] {
  const order = topologicalOrder([loss]);
  const varying = new Set(variables);
  for (const tensor of order) if (tensor.inputs.some((input) => varying.has(input))) varying.add(tensor);

  const found = new Map([[loss, Tensor.scalar(1)]]);
  for (const tensor of order.reverse()) {
    const dy = found.get(tensor);
    if (!dy) continue;
    applyRule(dy, tensor).forEach((gradient, index) => {
      const input = tensor.inputs[index]!;
      if (!varying.has(input)) return;
      const share = sumToShape(gradient, input.shape);
      found.set(input, found.get(input)?.add(share) ?? share);
    });
  }
  return variables.map((variable) => found.get(variable) ?? Tensor.zeros(variable.shape));
}

function applyRule<P extends Primitive>(dy: Tensor, node: Node<P>): Tensor[] {
  const rule: GradientRule<P> = rules[node.op];
  return rule(dy, node, ...node.inputs);
}

function sumToShape(gradient: Tensor, shape: Shape): Tensor {
  const added = gradient.shape.length - shape.length;
  const stretched = [...gradient.shape.keys()].filter((axis) => gradient.shape[axis] !== (shape[axis - added] ?? 1));
  return gradient.sum(...stretched).reshape(shape);
}
