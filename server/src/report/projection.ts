import { TSNE } from "@keckelt/tsne";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { ProjectedSpan } from "../protocol/report";
import type { SpanVector } from "../protocol/runs";

/** Exact t-SNE takes time and memory by the square of this. */
const MOST_SPANS = 2000;
const FEWEST_SPANS = 10;
const PERPLEXITY = 30;
const STEPS = 350;

/** For its first steps t-SNE exaggerates attraction, so that clusters form. */
const EARLY = { steps: 100, exaggeration: 4 };

type Point = [x: number, y: number];

export class PlaneTsne extends TSNE {
  private readonly random = xoroshiro128plus(1);

  /** Starts from the same layout every time, so that a run always gives the same picture. */
  override gaussRandom(): number {
    const [radius, turn] = [1 - uniformFloat64(this.random), uniformFloat64(this.random)];
    return Math.sqrt(-2 * Math.log(radius)) * Math.cos(2 * Math.PI * turn);
  }

  /** The library's gradient in one pass. Its own fills two n × n arrays at every step, for a cost that nothing reads. */
  override costGrad(points: Point[]): { cost: number; grad: Point[] } {
    const n = points.length;
    const affinities = this["P"] as Float64Array;
    const [xs, ys] = [Float64Array.from(points, ([x]) => x), Float64Array.from(points, ([, y]) => y)];
    const [attracted, repelled] = [new Float64Array(2 * n), new Float64Array(2 * n)];
    let total = 0;
    for (let i = 0; i < n; i++) {
      for (let j = 0; j < i; j++) {
        const dx = xs[i]! - xs[j]!;
        const dy = ys[i]! - ys[j]!;
        const q = 1 / (1 + dx * dx + dy * dy);
        total += 2 * q;
        const attraction = affinities[i * n + j]! * q;
        push(attracted, i, j, attraction * dx, attraction * dy);
        push(repelled, i, j, q * q * dx, q * q * dy);
      }
    }
    const pull = (this["iter"] as number) < EARLY.steps ? EARLY.exaggeration : 1;
    const slope = (index: number): number => 4 * (pull * attracted[index]! - repelled[index]! / total);
    return { cost: NaN, grad: points.map((_, i) => [slope(2 * i), slope(2 * i + 1)]) };
  }
}

/** Adds a force to point i, and its opposite to point j. */
function push(forces: Float64Array, i: number, j: number, x: number, y: number): void {
  forces[2 * i]! += x;
  forces[2 * j]! -= x;
  forces[2 * i + 1]! += y;
  forces[2 * j + 1]! -= y;
}

/** One t-SNE of within and out spans together. It blocks its thread for many seconds. */
export function project(all: readonly SpanVector[]): ProjectedSpan[] {
  if (all.length < FEWEST_SPANS) return [];
  const stride = Math.max(1, all.length / MOST_SPANS);
  const spans = Array.from(
    { length: Math.min(all.length, MOST_SPANS) },
    (_, index) => all[Math.floor(index * stride)]!,
  );

  const perplexity = Math.min(PERPLEXITY, (spans.length - 1) / 3);
  const tsne = new PlaneTsne({ perplexity, epsilon: Math.max(10, spans.length / 12) });
  tsne.initDataRaw(spans.map(({ vector }) => [...vector]));
  for (let step = 0; step < STEPS; step++) tsne.step();

  const places = tsne.getSolution() as Point[];
  return spans.map(({ text, type, within }, index) => {
    const [x, y] = places[index]!;
    return { x: Number(x.toFixed(2)), y: Number(y.toFixed(2)), text, type, within };
  });
}
