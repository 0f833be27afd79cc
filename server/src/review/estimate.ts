import { mean, sampleVariance } from "simple-statistics";
import { sum } from "../base/collections";
import { Z_95 } from "../base/statistics";
import type { Estimate, Estimated } from "../protocol/questions";

/** Student's t for 95%, by Fisher's expansion. Few answers say little about their own spread. */
function quantileFor(answers: number): number {
  const [z, freedom] = [Z_95, Math.max(1, answers - 1)];
  return z + (z ** 3 + z) / (4 * freedom) + (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * freedom ** 2);
}

/** One blind answer against what stood before it. */
export interface Finding {
  readonly spurious: number;
  readonly missing: number;
  /** How many of today's mentions it stands for: the inverse of its chance, less what has been mended since. */
  readonly weight: number;
}

/** Mentions that were drawn from together. */
export interface Pool {
  /** The labels and suggestions inside them now. */
  readonly standing: number;
  /** Entities that are missing besides those that the findings tell of. */
  readonly omitted?: number;
  readonly findings: readonly Finding[];
}

/** Each answer is an unbiased guess at its pool's errors (Hansen and Hurwitz, 1943). What has been read has none. */
export function estimate(all: readonly Pool[]): Estimate | null {
  const pools = all.filter(({ findings }) => findings.length > 0);
  if (pools.length === 0) return null;
  const total = (count: (finding: Finding) => number): number =>
    sum(pools.map(({ findings }) => mean(findings.map((finding) => count(finding) * finding.weight))));
  const standing = sum(pools.map((pool) => pool.standing));
  const omitted = sum(pools.map((pool) => pool.omitted ?? 0));
  const spurious = Math.min(
    standing,
    total((each) => each.spurious),
  );
  const missing = Math.max(0, omitted + total((each) => each.missing));
  const right = standing - spurious;
  const t = quantileFor(sum(pools.map(({ findings }) => findings.length)));

  /** One less the share of errors in `whole`, where one more error of each kind would add so much to that share. */
  const figure = (errors: number, whole: number, perSpurious: number, perMissing: number): Estimated => {
    if (whole === 0) return { value: 0, low: 0, high: 1 };
    const loss = errors / whole;
    const lossOf = (each: Finding): number =>
      (each.weight * (each.spurious * perSpurious + each.missing * perMissing)) / whole;
    const variance = sum(
      pools.map(({ findings }) => (findings.length > 1 ? sampleVariance(findings.map(lossOf)) / findings.length : 1)),
    );
    // Errors are few and each weighs much, so the interval is that of a count (Wilson's, for a Poisson mean).
    const typical = Math.max(
      ...pools.map(({ findings }) => mean(findings.map(({ weight }) => weight)) / findings.length / whole),
    );
    const unit = loss > 0 && variance > 0 ? variance / loss : typical;
    const [centre, reach] = [loss + (t ** 2 * unit) / 2, t * Math.sqrt(loss * unit + (t * unit) ** 2 / 4)];
    const score = (lost: number): number => Math.min(1, Math.max(0, 1 - lost));
    return { value: score(loss), low: score(centre + reach), high: score(centre - reach) };
  };
  const recall = right / (right + missing || 1);
  const f1 = (2 * right) / (2 * right + spurious + missing || 1);
  return {
    precision: figure(spurious, standing, 1, 0),
    recall: figure(missing, right + missing, 1 - recall, recall),
    f1: figure(spurious + missing, 2 * right + spurious + missing, 2 - f1, f1),
  };
}
