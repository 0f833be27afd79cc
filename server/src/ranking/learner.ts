import { getOrCreate, sum } from "../base/collections";
import { crosses, sameSpan, type Candidate, type Entity } from "../corpus/span";
import { dot, SPAN_SIGNALS, TYPE_SIGNALS, type Candidates } from "./candidates";
import { CorrelatedWeights } from "./correlatedWeights";
import { ModelOpinion } from "./modelSignals";
import type { OuterText } from "./outerText";
import { entityVariances, TRAITS, typeVariances } from "./traits";
import { sigmoid, type Prior } from "./weights";

/** What one answer says about the inside of one outer entity. Spans count from its first word. */
export interface Lesson extends OuterText {
  readonly accepted: readonly Entity[];
  readonly rejected: readonly Entity[];
  /** Nothing else lies inside. */
  readonly complete: boolean;
  /** Nobody read this entity: the answer was about others like it. */
  readonly inBulk: boolean;
  /** Only from a model that had not been trained on this answer. */
  readonly predictions?: readonly Candidate[];
}

const BULK_WEIGHT = 0.2;
/** How far the answers may move the weight of a signal, the trust in a model, and all scores at once. */
const [SIGNAL_VARIANCE, TRUST_VARIANCE, BIAS_VARIANCE] = [0.4, 0.05, 0.5];
/** An effect that has been pulled so far in all moves half as much, so that the latest answers do not undo the rest. */
const SETTLING_PULL = 5;
/** A wrong candidate that is given less than this has nothing to teach. */
const NEGLIGIBLE = 0.003;

/** The effect of one trait on being an entity, and on each type. */
interface Effect {
  entity: number;
  /** How far it has been pulled in all, either way. */
  pulled: number;
  readonly types: number[];
  readonly onTypes: number[];
}

/**
 * A Bayesian logistic regression on top of the prior, fitted online by a Laplace approximation after each example. It
 * takes a lesson in constant time. The same lessons in the same order always give the same weights.
 */
export class Learner {
  /** The types that `logOdds` counts. An answer may bring one that no outer entity has. */
  readonly types: string[] = [];
  private readonly ids = new Map<string, number>();
  private answer = new Float64Array();
  private readonly effects = new Map<number, Effect>();
  /** Of the span's signals, then of the type's, of the model's evidence, and of a constant. */
  private readonly weights = new CorrelatedWeights([
    ...Array<number>(SPAN_SIGNALS + TYPE_SIGNALS).fill(SIGNAL_VARIANCE),
    TRUST_VARIANCE,
    BIAS_VARIANCE,
  ]);

  /** @param firstTrust What a model's evidence is multiplied by before there are any answers. */
  constructor(
    private readonly prior: Prior<readonly number[]>,
    types: Iterable<string>,
    private readonly firstTrust: number,
  ) {
    for (const type of types) this.idOf(type);
  }

  get trust(): number {
    return this.firstTrust + this.weights.means[SPAN_SIGNALS + TYPE_SIGNALS]!;
  }

  learn({ accepted, rejected, complete, inBulk, predictions }: Lesson, candidates: Candidates): void {
    const weight = inBulk ? BULK_WEIGHT : 1;
    candidates.spans.forEach((span, index) => {
      const typesIn = (entities: readonly Entity[]): number[] =>
        entities.filter((entity) => sameSpan(entity, span)).map(({ type }) => this.idOf(type));
      const [right, wrong] = [typesIn(accepted), typesIn(rejected)];
      const isSettled = complete || right.length > 0 || accepted.some((entity) => crosses(entity, span));
      if (!isSettled && wrong.length === 0) return;
      let logOdds = this.logOdds(candidates, index, predictions);
      for (const type of isSettled ? this.types.keys() : wrong) {
        const target = Number(right.includes(type));
        if (Math.abs(target - sigmoid(logOdds[type]!)) < NEGLIGIBLE) continue;
        this.pull(candidates, index, type, predictions, { logOdds: logOdds[type]!, target, weight });
        logOdds = this.logOdds(candidates, index, predictions);
      }
    });
  }

  /** For each of `types`, that the span is an entity of that type. The next call overwrites the answer. */
  logOdds(candidates: Candidates, index: number, predictions?: readonly Candidate[]): Float64Array {
    const span = candidates.spans[index]!;
    const opinion = predictions && new ModelOpinion(predictions, span, candidates.outer.type);
    if (opinion) for (const { type } of opinion.onSpan) this.idOf(type);
    for (const type of span.types) this.idOf(type);
    if (this.answer.length !== this.types.length) this.answer = new Float64Array(this.types.length);

    const logOdds = this.answer.fill(this.ofRow(candidates, span.firstRow + span.types.length));
    span.types.forEach((type, at) => (logOdds[this.idOf(type)] = this.ofRow(candidates, span.firstRow + at)));
    const { means } = this.weights;
    let ofSpan = means[means.length - 1]!;
    for (let at = 0; at < SPAN_SIGNALS; at++) ofSpan += means[at]! * candidates.spanSignals[index * SPAN_SIGNALS + at]!;
    for (let kind = 0; kind < TRAITS; kind++) {
      const effect = this.effects.get(candidates.traits[index * TRAITS + kind]!);
      if (!effect) continue;
      const { entity, types, onTypes } = effect;
      ofSpan += entity;
      for (let at = 0; at < types.length; at++) logOdds[types[at]!]! += onTypes[at]!;
    }
    for (let id = 0; id < logOdds.length; id++) {
      logOdds[id]! += ofSpan;
      if (opinion)
        logOdds[id]! +=
          this.trust * this.modelEvidence(candidates, candidates.rowOf(span, this.types[id]!), id, opinion);
    }
    return logOdds;
  }

  private ofRow({ priors, typeSignals }: Candidates, row: number): number {
    let logOdds = priors[row]!;
    for (let at = 0; at < TYPE_SIGNALS; at++)
      logOdds += this.weights.means[SPAN_SIGNALS + at]! * typeSignals[row * TYPE_SIGNALS + at]!;
    return logOdds;
  }

  private pull(
    candidates: Candidates,
    index: number,
    type: number,
    predictions: readonly Candidate[] | undefined,
    { logOdds, target, weight }: Record<"logOdds" | "target" | "weight", number>,
  ): void {
    const span = candidates.spans[index]!;
    const row = candidates.rowOf(span, this.types[type]!);
    const ofSpan = candidates.spanSignals.subarray(index * SPAN_SIGNALS, (index + 1) * SPAN_SIGNALS);
    const ofType = candidates.typeSignals.subarray(row * TYPE_SIGNALS, (row + 1) * TYPE_SIGNALS);
    const opinion = predictions && new ModelOpinion(predictions, span, candidates.outer.type);
    const ofModel = opinion ? this.modelEvidence(candidates, row, type, opinion) : 0;
    const effects = [...candidates.traits.subarray(index * TRAITS, (index + 1) * TRAITS)].map((trait) =>
      getOrCreate(this.effects, trait, () => ({ entity: 0, pulled: 0, types: [], onTypes: [] })),
    );
    const signals = [...ofSpan, ...ofType, ofModel, 1];
    const response = this.weights.responseTo(signals);
    // How far a pull of 1 moves this candidate's own log-odds.
    const reach =
      dot(signals, response, 0) +
      sum(effects.map(({ pulled }, kind) => (entityVariances[kind]! + typeVariances[kind]!) * freedomAfter(pulled)));
    const by = bestPull(logOdds, reach, target, weight);
    const fitted = sigmoid(logOdds + reach * by);
    const information = weight * fitted * (1 - fitted);
    this.weights.move(response, by, information / (1 + information * reach));
    effects.forEach((effect, kind) => {
      const step = by * freedomAfter(effect.pulled);
      const at = effect.types.includes(type) ? effect.types.indexOf(type) : effect.types.push(type) - 1;
      effect.entity += step * entityVariances[kind]!;
      effect.onTypes[at] = (effect.onTypes[at] ?? 0) + step * typeVariances[kind]!;
      effect.pulled += Math.abs(by);
    });
  }

  /** What the model adds to the prior's log-odds, if it is as good as those that the prior was fitted with. */
  private modelEvidence(candidates: Candidates, row: number, type: number, opinion: ModelOpinion): number {
    const weights = candidates.isKnown[row] ? this.prior.modelOnKnown : this.prior.modelOnUnknown;
    return weights[0]! + dot(opinion.signals(this.types[type]!, candidates.priors[row]!), weights, 1);
  }

  private idOf(type: string): number {
    return this.ids.get(type) ?? this.ids.set(type, this.types.push(type) - 1).get(type)!;
  }
}

function freedomAfter(pulled: number): number {
  return 1 / (1 + pulled / SETTLING_PULL);
}

/** Solves pull = weight · (target − σ(logOdds + reach · pull)) by bisection, since the right side only falls. */
function bestPull(logOdds: number, reach: number, target: number, weight: number): number {
  let [low, high] = [weight * (target - 1), weight * target];
  for (let step = 0; step < 14; step++) {
    const pull = (low + high) / 2;
    if (pull < weight * (target - sigmoid(logOdds + reach * pull))) low = pull;
    else high = pull;
  }
  return (low + high) / 2;
}
