import { crosses, sameSpan, type Candidate, type Entity } from "../corpus/span";
import { dot, SPAN_SIGNALS, TYPE_SIGNALS, type Candidates } from "./candidates";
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
/** How far the answers may move the weight of a signal, and the trust in a model. */
const [SIGNAL_VARIANCE, TRUST_VARIANCE] = [0.15, 0.05];
/** Each lesson is fitted so many times, and then so many earlier ones are fitted again. */
const [PASSES, REVISITS] = [2, 12];
/** A wrong candidate that is given less than this has nothing to teach. */
const NEGLIGIBLE = 0.003;

/** The effect of one trait on being an entity, and on each type. */
interface Effect {
  entity: number;
  readonly types: number[];
  readonly onTypes: number[];
}

/** What is known of one span. `pulls` are the dual variables: how far each type's verdict has moved the weights. */
interface Verdict {
  readonly right: readonly number[];
  /** Undefined where all other types are wrong. */
  readonly wrong: readonly number[] | undefined;
  readonly weight: number;
  readonly predictions: readonly Candidate[] | undefined;
  readonly pulls: number[];
}

/**
 * An L2 logistic regression on top of the prior, fitted by dual coordinate ascent (Shalev-Shwartz and Zhang, 2013).
 * That needs no learning rate, takes a lesson in constant time, and lets a later answer withdraw an earlier one.
 * The same lessons in the same order always give the same weights.
 */
export class Learner {
  /** The types that `logOdds` counts. An answer may bring one that no outer entity has. */
  readonly types: string[] = [];
  private readonly ids = new Map<string, number>();
  private answer = new Float64Array();
  private readonly effects = new Map<number, Effect>();
  private readonly onSpan = new Float64Array(SPAN_SIGNALS);
  private readonly onType = new Float64Array(TYPE_SIGNALS);
  private readonly verdicts = new Map<Candidates, Map<number, Verdict>>();
  private readonly taught: Candidates[] = [];
  private revisited = 0;

  /** @param trust What a model's evidence is multiplied by before there are any answers. */
  constructor(
    private readonly prior: Prior<readonly number[]>,
    types: Iterable<string>,
    private trust: number,
  ) {
    for (const type of types) this.idOf(type);
  }

  learn(lesson: Lesson, candidates: Candidates): void {
    const { accepted, rejected, complete, inBulk, predictions } = lesson;
    if (!this.verdicts.has(candidates)) this.taught.push(candidates);
    const verdicts = this.verdicts.get(candidates) ?? new Map<number, Verdict>();
    this.verdicts.set(candidates, verdicts);
    const weight = inBulk ? BULK_WEIGHT : 1;
    candidates.spans.forEach((span, index) => {
      const typesIn = (entities: readonly Entity[]): number[] =>
        entities.filter((entity) => sameSpan(entity, span)).map(({ type }) => this.idOf(type));
      const [right, wrong] = [typesIn(accepted), typesIn(rejected)];
      const isSettled = complete || right.length > 0 || accepted.some((entity) => crosses(entity, span));
      const earlier = verdicts.get(index);
      if ((!isSettled && wrong.length === 0) || (earlier && earlier.weight > weight)) return;
      earlier?.pulls.forEach((pull, type) => this.move(candidates, index, type, -pull, earlier.predictions));
      verdicts.set(index, { right, wrong: isSettled ? undefined : wrong, weight, predictions, pulls: [] });
    });
    for (let pass = 0; pass < PASSES; pass++) {
      this.fit(candidates);
      for (let count = 0; count < Math.min(REVISITS / PASSES, this.taught.length - 1); count++) {
        this.fit(this.taught[this.revisited++ % this.taught.length]!);
      }
    }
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
    let ofSpan = 0;
    for (let at = 0; at < SPAN_SIGNALS; at++)
      ofSpan += this.onSpan[at]! * candidates.spanSignals[index * SPAN_SIGNALS + at]!;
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
    for (let at = 0; at < TYPE_SIGNALS; at++) logOdds += this.onType[at]! * typeSignals[row * TYPE_SIGNALS + at]!;
    return logOdds;
  }

  private fit(candidates: Candidates): void {
    for (const [index, { right, wrong, weight, predictions, pulls }] of this.verdicts.get(candidates)!) {
      let logOdds = this.logOdds(candidates, index, predictions);
      for (let type = 0; type < logOdds.length; type++) {
        const [target, pull] = [Number(right.includes(type)), pulls[type] ?? 0];
        if (wrong && !wrong.includes(type)) continue;
        if (Math.abs(target - sigmoid(logOdds[type]!) - pull / weight) < NEGLIGIBLE) continue;
        const reach = this.reach(candidates, index, type, predictions);
        pulls[type] = bestPull(logOdds[type]! - reach * pull, reach, target, weight);
        this.move(candidates, index, type, pulls[type]! - pull, predictions);
        logOdds = this.logOdds(candidates, index, predictions);
      }
    }
  }

  /** How far a pull of 1 moves this candidate's own log-odds. */
  private reach(candidates: Candidates, index: number, type: number, predictions?: readonly Candidate[]): number {
    const { ofSpan, ofType, ofModel } = this.signalsOf(candidates, index, type, predictions);
    const signals = dot(ofSpan, ofSpan, 0) + dot(ofType, ofType, 0);
    return TRAIT_VARIANCE + SIGNAL_VARIANCE * signals + TRUST_VARIANCE * ofModel ** 2;
  }

  private move(
    candidates: Candidates,
    index: number,
    type: number,
    by: number,
    predictions?: readonly Candidate[],
  ): void {
    const { ofSpan, ofType, ofModel } = this.signalsOf(candidates, index, type, predictions);
    ofSpan.forEach((value, at) => (this.onSpan[at]! += by * SIGNAL_VARIANCE * value));
    ofType.forEach((value, at) => (this.onType[at]! += by * SIGNAL_VARIANCE * value));
    this.trust += by * TRUST_VARIANCE * ofModel;
    for (let kind = 0; kind < TRAITS; kind++) {
      const trait = candidates.traits[index * TRAITS + kind]!;
      let effect = this.effects.get(trait);
      if (!effect) this.effects.set(trait, (effect = { entity: 0, types: [], onTypes: [] }));
      let at = effect.types.indexOf(type);
      if (at < 0) at = effect.types.push(type) - 1;
      effect.entity += by * entityVariances[kind]!;
      effect.onTypes[at] = (effect.onTypes[at] ?? 0) + by * typeVariances[kind]!;
    }
  }

  private signalsOf(
    candidates: Candidates,
    index: number,
    type: number,
    predictions: readonly Candidate[] | undefined,
  ): { ofSpan: Float32Array; ofType: Float32Array; ofModel: number } {
    const span = candidates.spans[index]!;
    const row = candidates.rowOf(span, this.types[type]!);
    const opinion = predictions && new ModelOpinion(predictions, span, candidates.outer.type);
    return {
      ofSpan: candidates.spanSignals.subarray(index * SPAN_SIGNALS, (index + 1) * SPAN_SIGNALS),
      ofType: candidates.typeSignals.subarray(row * TYPE_SIGNALS, (row + 1) * TYPE_SIGNALS),
      ofModel: opinion ? this.modelEvidence(candidates, row, type, opinion) : 0,
    };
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

const TRAIT_VARIANCE = [...entityVariances, ...typeVariances].reduce((total, variance) => total + variance);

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
