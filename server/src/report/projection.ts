import { TSNE } from "@keckelt/tsne";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { ProjectedSpan } from "../protocol/report";
import type { SpanVector } from "../protocol/runs";

/** Exact t-SNE takes time and memory by the square of this. */
const MOST_SPANS = 1000;
const FEWEST_SPANS = 10;
const PERPLEXITY = 30;
const STEPS = 350;

/** Starts from the same layout every time, so that a run always gives the same picture. */
class SeededTsne extends TSNE {
  private readonly random = xoroshiro128plus(1);

  override gaussRandom(): number {
    const [radius, turn] = [1 - uniformFloat64(this.random), uniformFloat64(this.random)];
    return Math.sqrt(-2 * Math.log(radius)) * Math.cos(2 * Math.PI * turn);
  }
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
  const tsne = new SeededTsne({ perplexity, epsilon: Math.max(10, spans.length / 12) });
  tsne.initDataRaw(spans.map(({ vector }) => [...vector]));
  for (let step = 0; step < STEPS; step++) tsne.step();

  const places = tsne.getSolution() as [x: number, y: number][];
  return spans.map(({ text, type, within }, index) => {
    const [x, y] = places[index]!;
    return { x: Number(x.toFixed(2)), y: Number(y.toFixed(2)), text, type, within };
  });
}
