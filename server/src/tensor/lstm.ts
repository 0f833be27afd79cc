import { scan } from "./scan";
import { sameShape, shapeError } from "./shape";
import { Tensor } from "./tensor";

/**
 * One direction of an LSTM from a zero state: [time, batch, in] to [time, batch, H].
 * W is [4H, in], R is [4H, H] and b is [4H], with the gates in ONNX's order: input, output, forget, candidate.
 */
export function lstm(x: Tensor, W: Tensor, R: Tensor, b: Tensor): Tensor {
  if (x.shape.length !== 3 || !sameShape(W.shape, [4 * R.width, x.width])) {
    throw shapeError("run an LSTM with", x.shape, W.shape, R.shape);
  }
  return Tensor.of("lstm", [x, W, R, b], x.shape.with(-1, R.width), {});
}

/**
 * Backpropagation through time. The runtime's LSTM returns only h, but given h every gate of every step can be
 * recomputed in two products, which leaves two thin loops: the cell state, and the backward recurrence.
 */
export function lstmGradient(dh: Tensor, h: Tensor, inputs: readonly Tensor[]): Tensor[] {
  const [x, W, R, b] = inputs as [Tensor, Tensor, Tensor, Tensor];
  const hBefore = h.shiftRows(1).asMatrix();
  const z = x
    .asMatrix()
    .linear(W, b)
    .add(hBefore.matmul(R, { transposeRight: true }));
  const [i, o, f, g] = z
    .reshape(h.shape.with(-1, b.width))
    .split(4)
    .map((gate, index) => gate.map(index < 3 ? "sigmoid" : "tanh")) as [Tensor, Tensor, Tensor, Tensor];

  const zero = Tensor.zeros(h.shape.slice(1));
  const written = i.mul(g);
  const c = scan({
    initial: [zero],
    over: [f, written],
    step: ([before], [forget, write]) => {
      const cell = before!.mul(forget!).add(write!);
      return { states: [cell], emit: cell };
    },
  });

  // h = o · tanh(c) and c = f · c_before + i · g, so each gate's gradient is dh or dc times a factor known already.
  const hPerCell = o.sub(h.mul(c.map("tanh")));
  const gateFactors = Tensor.concat([
    written.mul(i.oneMinus()),
    h.mul(o.oneMinus()),
    c.sub(written).mul(f.oneMinus()),
    i.sub(written.mul(g)),
  ]);
  const dz = scan({
    reverse: true,
    initial: [zero, zero],
    over: [dh, hPerCell, f, gateFactors],
    uses: [R],
    step: ([dhLater, dcLater], [dhOwn, perCell, forget, factors]) => {
      const dhStep = dhOwn!.add(dhLater!);
      const dc = dhStep.mul(perCell!).add(dcLater!);
      const dzStep = Tensor.concat([dc, dhStep, dc, dc]).mul(factors!);
      return { states: [dzStep.matmul(R), dc.mul(forget!)], emit: dzStep };
    },
  }).asMatrix();

  return [
    dz.matmul(W).reshape(x.shape),
    dz.matmul(x.asMatrix(), { transposeLeft: true }),
    dz.matmul(hBefore, { transposeLeft: true }),
    dz.sum(0).reshape(b.shape),
  ];
}
