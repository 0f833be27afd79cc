import { flatten } from "../../server/src/corpus/document";
import { nested } from "../../server/src/corpus/nesting";
import { sameEntity } from "../../server/src/corpus/span";
import { propose } from "../../server/src/review/proposals";
import type { Signals } from "../../server/src/review/signals";
import { sigmoid, type Backing, type Ranking, type Weights } from "../../server/src/review/weights";
import type { Split } from "./split";

export interface Example {
  readonly backing: Backing;
  readonly signals: Signals;
  readonly isEntity: boolean;
  readonly weight: number;
}

/** Every corpus weighs as much as one with this many inner entities, against a standard normal prior. */
const ENTITIES_PER_CORPUS = 400;
const NEWTON_STEPS = 20;

/** Everything that is proposed in the editor task: with the model, and without it from either lexicon. */
export function examplesIn({ sentences, lexicons }: Split): Example[] {
  const weight = ENTITIES_PER_CORPUS / sentences.flatMap(({ entities }) => nested(entities)).length;
  return sentences.flatMap((sentence) =>
    [{ lexicon: lexicons.own }, { lexicon: lexicons.all }, { lexicon: lexicons.all, candidates: sentence.candidates }]
      .flatMap((sources) => propose(flatten(sentence), sources))
      .map((proposal) => {
        const isEntity = sentence.entities.some((entity) => sameEntity(entity, proposal));
        return { backing: proposal.backing, signals: proposal.signals, isEntity, weight };
      }),
  );
}

export function fitRanking(examples: readonly Example[]): Ranking {
  const fitFor = (backing: Backing): Weights => fit(examples.filter((example) => example.backing === backing));
  const lexicon = fitFor("lexicon");
  // What a model adds to the lexicon varies much from corpus to corpus, so it is trusted only half as far as was fitted.
  return { lexicon, both: midway(fitFor("both"), lexicon), model: fitFor("model") };
}

function midway(full: Weights, reduced: Weights): Weights {
  const names = Object.keys(full) as (keyof Weights)[];
  const means = names.map((name) => [name, rounded((full[name]! + (reduced[name] ?? 0)) / 2)]);
  return Object.fromEntries(means) as Weights;
}

function rounded(weight: number): number {
  return Math.round(100 * weight) / 100;
}

/** Logistic regression by Newton's method, rounded to two places. Signals that never vary are left out. */
function fit(examples: readonly Example[]): Weights {
  const first = examples[0]!.signals;
  const names = (Object.keys(first) as (keyof Signals)[]).filter((name) =>
    examples.some(({ signals }) => signals[name] !== first[name]),
  );
  const rows = examples.map(({ signals }) => [1, ...names.map((name) => signals[name])]);
  let weights = rows[0]!.map(() => 0);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const slope = weights.map((weight) => -weight);
    const curvature = weights.map((_, i) => weights.map((_, j) => Number(i === j)));
    for (const [index, row] of rows.entries()) {
      const { isEntity, weight } = examples[index]!;
      const p = sigmoid(row.reduce((sum, x, i) => sum + x * weights[i]!, 0));
      row.forEach((x, i) => {
        if (x === 0) return;
        slope[i]! += weight * (Number(isEntity) - p) * x;
        for (let j = 0; j < row.length; j++) curvature[i]![j]! += weight * p * (1 - p) * x * row[j]!;
      });
    }
    const change = solve(curvature, slope);
    weights = weights.map((weight, i) => weight + change[i]!);
    if (change.every((each) => Math.abs(each) < 1e-3)) break;
  }
  const [bias, ...rest] = weights.map(rounded);
  return { bias: bias!, ...Object.fromEntries(names.map((name, i) => [name, rest[i]])) };
}

/** Gauss-Jordan elimination, which needs no pivoting for a positive definite matrix. */
function solve(matrix: readonly (readonly number[])[], vector: readonly number[]): number[] {
  let rows = matrix.map((row, i) => [...row, vector[i]!]);
  for (const i of vector.keys()) {
    const pivot = rows[i]!.map((x) => x / rows[i]![i]!);
    rows = rows.map((row, r) => (r === i ? pivot : row.map((x, j) => x - row[i]! * pivot[j]!)));
  }
  return rows.map((row) => row.at(-1)!);
}
