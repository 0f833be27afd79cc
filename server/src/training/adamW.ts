import { Tensor } from "../tensor/tensor";

const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-8;
const MAX_GRADIENT_NORM = 5;

export interface Schedule {
  /** The peak rates for new and for pretrained weights. */
  readonly rate: number;
  readonly pretrainedRate: number;
  /** The share of the steps over which the rates rise from 0. They then fall back to 0. */
  readonly warmUp: number;
  readonly weightDecay: number;
  /** The rates stay at their peaks throughout. */
  readonly isConstant?: boolean;
  /** The gradient is that of the batch's sum and not of its mean, which matters because it is clipped. */
  readonly sumsLosses?: boolean;
}

/** A weight with AdamW's two moments. Those are kept as plain sums, without their factors (1 − β). */
export interface Slot<T> {
  readonly weight: T;
  readonly m: T;
  readonly v: T;
}

/** The scalars of one step for one rate, computed outside the graph so that it makes fewer passes over the weights. */
export interface Coefficients<T> {
  readonly decay: T;
  readonly stepSize: T;
  readonly epsilon: T;
}

/** The share of the peak rate at a step counted from 0. The middle of the step is used, so none is wasted on 0. */
export function rateFactor(step: number, totalSteps: number, warmUp: number): number {
  const progress = (step + 0.5) / totalSteps;
  return progress < warmUp ? progress / warmUp : (1 - progress) / (1 - warmUp);
}

export function coefficients(step: number, rate: number, weightDecay: number): Coefficients<number> {
  const mScale = (1 - BETA_1) / (1 - BETA_1 ** (step + 1));
  const vScale = Math.sqrt((1 - BETA_2) / (1 - BETA_2 ** (step + 1)));
  return { decay: 1 - rate * weightDecay, stepSize: (rate * mScale) / vScale, epsilon: EPSILON / vScale };
}

/** AdamW (Loshchilov and Hutter, 2019). */
export function adamW({ weight, m, v }: Slot<Tensor>, gradient: Tensor, k: Coefficients<Tensor>): Slot<Tensor> {
  const nextM = m.mul(BETA_1).add(gradient);
  const nextV = v.mul(BETA_2).add(gradient.square());
  const change = nextM.div(nextV.map("sqrt").add(k.epsilon)).mul(k.stepSize);
  return { weight: weight.mul(k.decay).sub(change), m: nextM, v: nextV };
}

/** Scales all gradients alike so that their joint L2 norm is at most 5. */
export function clipped(gradients: readonly Tensor[]): Tensor[] {
  const squares = Tensor.stack(gradients.map((gradient) => gradient.square().total()));
  const factor = clippingFactor(squares.total());
  return gradients.map((gradient) => gradient.mul(factor));
}

/** What {@link clipped} multiplies by, given the sum of the squares of all gradients. */
export function clippingFactor(squares: Tensor): Tensor {
  return Tensor.scalar(MAX_GRADIENT_NORM).div(squares.map("sqrt").maximum(MAX_GRADIENT_NORM));
}
