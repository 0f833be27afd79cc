import { dot } from "./candidates";

/**
 * Weights with a Gaussian belief about them, as in a Kalman filter. Signals rise and fall together, so weights that
 * were each learnt alone would all answer to the same surprise, and overshoot.
 */
export class CorrelatedWeights {
  readonly means: Float64Array;
  private readonly covariance: Float64Array[];

  constructor(variances: readonly number[]) {
    this.means = new Float64Array(variances.length);
    this.covariance = variances.map((variance, row) =>
      Float64Array.from(variances, (_, at) => (at === row ? variance : 0)),
    );
  }

  /** How the weights move when an example with these signals pulls by 1. */
  responseTo(signals: readonly number[]): number[] {
    return this.covariance.map((row) => dot(signals, row, 0));
  }

  /** @param certainty How much less they will move in that direction from now on. */
  move(response: readonly number[], pull: number, certainty: number): void {
    this.covariance.forEach((row, index) => {
      this.means[index]! += pull * response[index]!;
      const factor = certainty * response[index]!;
      for (let at = 0; at < row.length; at++) row[at]! -= factor * response[at]!;
    });
  }
}
