import { nested, outermost } from "../../server/src/corpus/nesting";
import { sameEntity } from "../../server/src/corpus/span";
import { dot, SPAN_SIGNALS, TYPE_SIGNALS } from "../../server/src/ranking/candidates";
import { ModelOpinion } from "../../server/src/ranking/modelSignals";
import { inside, outerText } from "../../server/src/ranking/outerText";
import { Ranker } from "../../server/src/ranking/ranker";
import { flatWeightNames, modelWeightNames, sigmoid, type Prior, type Weights } from "../../server/src/ranking/weights";
import type { Split } from "./split";

export interface Example {
  readonly isKnown: boolean;
  readonly signals: readonly number[];
  /** The model's signals, given the log-odds without it. Absent where the lexicon is the split's own. */
  readonly withModel?: (prior: number) => number[];
  readonly isEntity: boolean;
  readonly weight: number;
}

/** Every corpus weighs as much as one with this many inner entities, against a standard normal prior. */
const ENTITIES_PER_CORPUS = 400;
const NEWTON_STEPS = 20;
/** Nearly all candidates are wrong and have nothing that speaks for them. One of so many stands for the rest. */
const THINNING = 5;

/**
 * Where the lexicon knows a text, only these signals carry over to a corpus that was left out of the fit. The others
 * follow each corpus's guidelines, so they start at zero and are left to the answers.
 */
const TRANSFERABLE = new Set([
  ...["share", "cautiousShare", "frequency", "shareOfLonger", "sameType", "suffix", "sameTypeSuffix", "surname"],
  ...["wordBefore", "wordAfter", "firstWord", "capital", "number", "title"],
]);
/** For the same reason, a text that it does not know has its weights drawn in, and its log-odds lowered. */
const [UNKNOWN_PRECISION, CAUTION] = [5, 0.7];

/** Every candidate of the editor task, from a small lexicon and from a large one. */
export function examplesIn({ sentences, lexicons, types }: Split): Example[] {
  const weight = ENTITIES_PER_CORPUS / sentences.flatMap(({ entities }) => nested(entities)).length;
  const examples: Example[] = [];
  let plain = 0;
  for (const lexicon of [lexicons.own, lexicons.all]) {
    const ranker = new Ranker(lexicon);
    for (const { tokens, entities, predictions = [] } of sentences) {
      for (const outer of outermost(entities)) {
        const candidates = ranker.candidatesIn(outerText(tokens, outer));
        const gold = inside(outer, entities);
        for (const [index, span] of candidates.spans.entries()) {
          const opinion = new ModelOpinion(inside(outer, predictions), span, outer.type);
          for (const type of types) {
            const row = candidates.rowOf(span, type);
            const isKnown = candidates.isKnown[row]!;
            const isEntity = gold.some((entity) => sameEntity(entity, { ...span, type }));
            const isPlain = !isEntity && !isKnown && !opinion.onSpan.some((each) => each.type === type);
            const standsFor = !isPlain ? 1 : span.types.includes(type) ? THINNING : THINNING ** 2 + 1;
            if (isPlain && Math.imul(++plain, 0x9e3779b1) / 2 ** 32 + 0.5 >= 1 / standsFor) continue;
            const signals = [
              1,
              ...candidates.spanSignals.subarray(index * SPAN_SIGNALS, (index + 1) * SPAN_SIGNALS),
              ...candidates.typeSignals.subarray(row * TYPE_SIGNALS, (row + 1) * TYPE_SIGNALS),
            ];
            const withModel = lexicon === lexicons.all ? (prior: number) => opinion.signals(type, prior) : undefined;
            examples.push({ isKnown, signals, withModel, isEntity, weight: weight * standsFor });
          }
        }
      }
    }
  }
  return examples;
}

export function fitPrior(examples: readonly Example[]): Prior {
  const [known, unknown] = [true, false].map((isKnown) => {
    const own = examples.filter((example) => example.isKnown === isKnown);
    const precisionOf = (at: number): number =>
      !isKnown ? UNKNOWN_PRECISION : TRANSFERABLE.has(flatWeightNames[at]!) ? 1 : 1e9;
    const flat = fit(
      own.map((example) => ({ ...example, offset: 0 })),
      precisionOf,
    );
    if (!isKnown) flat[0]! -= CAUTION;
    const beside = own.flatMap(({ withModel, ...example }) => {
      const offset = dot(example.signals, flat, 0);
      return withModel ? [{ ...example, signals: [1, ...withModel(offset)], offset }] : [];
    });
    return {
      flat: named(flat, flatWeightNames),
      model: named(
        fit(beside, () => 1),
        modelWeightNames,
      ),
    };
  });
  return { known: known!.flat, unknown: unknown!.flat, modelOnKnown: known!.model, modelOnUnknown: unknown!.model };
}

function named(weights: readonly number[], names: readonly string[]): Weights {
  const rounded = names.map((name, index) => [name, Math.round(100 * weights[index]!) / 100] as const);
  return Object.fromEntries(rounded.filter(([, weight]) => weight !== 0));
}

/** Logistic regression by Newton's method. The first signal is the bias, which has next to no prior. */
function fit(examples: readonly (Example & { offset: number })[], precisionOf: (index: number) => number): number[] {
  let weights = examples[0]!.signals.map(() => 0);
  const precision = (index: number): number => (index === 0 ? 0.01 : precisionOf(index));
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const slope = weights.map((weight, i) => -weight * precision(i));
    const curvature = weights.map((_, i) => Float64Array.from(weights, (_, j) => (i === j ? precision(i) : 0)));
    for (const { signals, offset, isEntity, weight } of examples) {
      const p = sigmoid(offset + dot(signals, weights, 0));
      for (let i = 0; i < signals.length; i++) {
        if (signals[i] === 0) continue;
        slope[i]! += weight * (Number(isEntity) - p) * signals[i]!;
        const [row, factor] = [curvature[i]!, weight * p * (1 - p) * signals[i]!];
        for (let j = 0; j < signals.length; j++) row[j]! += factor * signals[j]!;
      }
    }
    const change = solve(curvature, slope);
    weights = weights.map((weight, i) => weight + change[i]!);
    if (change.every((each) => Math.abs(each) < 5e-3)) break;
  }
  return weights;
}

/** Gauss-Jordan elimination, which needs no pivoting for a positive definite matrix. */
function solve(matrix: readonly Float64Array[], vector: readonly number[]): number[] {
  let rows = matrix.map((row, i) => [...row, vector[i]!]);
  for (const i of vector.keys()) {
    const pivot = rows[i]!.map((x) => x / rows[i]![i]!);
    rows = rows.map((row, r) => (r === i ? pivot : row.map((x, j) => x - row[i]! * pivot[j]!)));
  }
  return rows.map((row) => row.at(-1)!);
}
