import { scan, withGradient } from "./scan";
import { sameShape, shapeError } from "./shape";
import { Tensor } from "./tensor";

/**
 * One direction of an LSTM from a zero state, as the runtime's fused operator: [time, batch, in] to [time, batch, H].
 * W is [4H, in], R is [4H, H] and b is [4H], with the gates in ONNX's order: input, output, forget, candidate.
 */
export function fusedLstm(x: Tensor, W: Tensor, R: Tensor, b: Tensor): Tensor {
  if (x.shape.length !== 3 || !sameShape(W.shape, [4 * R.width, x.width])) {
    throw shapeError("run an LSTM with", x.shape, W.shape, R.shape);
  }
  return Tensor.of("lstm", [x, W, R, b], x.shape.with(-1, R.width), {});
}

/** The same from z = x Wᵀ + b, with a gradient. That needs the gates, which the fused operator does not give. */
export function lstmRecurrence(z: Tensor, R: Tensor): Tensor {
  const H = R.width;
  const zero = Tensor.zeros([z.shape[1]!, H]);
  const transposed = R.transpose(1, 0);
  const trace = scan({
    initial: [zero, zero],
    over: [z],
    uses: [transposed],
    step: ([hBefore, cBefore], [own]) => {
      const sums = own!.add(hBefore!.matmul(transposed));
      const gates = sums.slice(1, 0, 3 * H).map("sigmoid");
      const [i, o, f] = gates.split(3) as [Tensor, Tensor, Tensor];
      const g = sums.slice(1, 3 * H, 4 * H).map("tanh");
      const c = f.mul(cBefore!).add(i.mul(g));
      const h = o.mul(c.map("tanh"));
      return { states: [h, c], emit: Tensor.concat([gates, g, c, h]) };
    },
  }).split(6);
  return withGradient(trace.at(-1)!, [z, R], (dh) => throughTime(dh, trace, R));
}

/** Backpropagation through time, to z and R. */
function throughTime(dh: Tensor, trace: readonly Tensor[], R: Tensor): Tensor[] {
  const [i, o, f, g, c, h] = trace as [Tensor, Tensor, Tensor, Tensor, Tensor, Tensor];
  const zero = Tensor.zeros(h.shape.slice(1));

  // h = o · tanh(c) and c = f · c_before + i · g, so each gate's gradient is dh or dc times a factor known already.
  const written = i.mul(g);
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
  });
  return [dz, dz.asMatrix().matmul(h.shiftRows(1).asMatrix(), { transposeLeft: true })];
}
