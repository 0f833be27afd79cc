import { isStrictlyInside, sameSpan, type Candidate, type Span } from "../corpus/span";

export const modelSignalNames = {
  model: "the logit of the model's probability for this type",
  modelOnSameType: "the same for the outer type, which a model trained on flat labels overrates",
  modelOnAnyType: "the logit of its probability for any type",
  modelOnLonger: "its belief in a longer span of this type around it",
  sameType: "it has the outer type",
  prior: "the log-odds without a model, of which some are then said twice",
};

const [LEAST_PROBABILITY, MOST_PROBABILITY] = [0.002, 0.999];

/** What a model makes of one span, in one mention of its outer entity. */
export class ModelOpinion {
  readonly onSpan: readonly Candidate[];
  private readonly onLonger: readonly Candidate[];
  private readonly anyType: number;

  /** @param predictions Those inside the outer entity, counted from its first word. */
  constructor(
    predictions: readonly Candidate[],
    span: Span,
    private readonly outerType: string,
  ) {
    this.onSpan = predictions.filter((each) => sameSpan(each, span));
    this.onLonger = predictions.filter((each) => isStrictlyInside(span, each));
    this.anyType = logit(this.onSpan.reduce((total, { probability }) => total + probability, 0));
  }

  /** In the order of `modelSignalNames`. */
  signals(type: string, prior: number): number[] {
    const model = logit(this.onSpan.find((each) => each.type === type)?.probability ?? 0);
    const onLonger = this.onLonger.reduce((most, each) => Math.max(most, each.type === type ? each.probability : 0), 0);
    const sameType = Number(type === this.outerType);
    return [model, model * sameType, this.anyType, onLonger, sameType, Math.max(prior, -8)];
  }
}

function logit(probability: number): number {
  const bounded = Math.min(Math.max(probability, LEAST_PROBABILITY), MOST_PROBABILITY);
  return Math.log(bounded / (1 - bounded));
}
