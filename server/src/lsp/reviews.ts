import type { Predictions } from "../prediction/predictions";
import type { Corpus } from "../project/corpus";
import { Review } from "../review/review";
import { Suggester, type ModelSource } from "../review/suggester";
import { trainingOf } from "../runs/ranking";
import { isRun } from "../runs/store";

/** Each corpus's suggester and review, made anew when the model, the author or the threshold changes. */
export class Reviews {
  private readonly suggesters = new WeakMap<Corpus, { model: string | undefined; suggester: Suggester }>();
  private readonly reviews = new WeakMap<Corpus, Review>();

  constructor(private readonly predictions: Predictions) {}

  suggesterOf(corpus: Corpus): Suggester {
    const { fingerprint } = this.predictions.model;
    let known = this.suggesters.get(corpus);
    if (!known || known.model !== fingerprint) {
      known?.suggester.dispose();
      known = { model: fingerprint, suggester: new Suggester(corpus, { model: this.modelSource() }) };
      this.suggesters.set(corpus, known);
    }
    return known.suggester;
  }

  reviewOf(corpus: Corpus, author: string, threshold: number | undefined): Review {
    const suggester = this.suggesterOf(corpus);
    let review = this.reviews.get(corpus);
    if (review?.suggester !== suggester || review.options.author !== author || review.options.threshold !== threshold) {
      review?.dispose();
      this.reviews.set(corpus, (review = new Review(suggester, { author, threshold })));
    }
    return review;
  }

  private modelSource(): ModelSource | undefined {
    const { predictions } = this;
    const { fingerprint, directory } = predictions.model;
    if (fingerprint === undefined || directory === undefined) return undefined;
    // The shared cache forgets, and a large corpus would be predicted again and again.
    const kept = new WeakMap<readonly string[], NonNullable<ReturnType<Predictions["cached"]>>>();
    return {
      ...(isRun(directory) && trainingOf(directory)),
      predictionsFor(sentence) {
        const found = kept.get(sentence.tokens) ?? predictions.cached(sentence);
        if (found) kept.set(sentence.tokens, found);
        return found;
      },
      request: (who, sentences) => predictions.want(who, sentences, { inBackground: true }),
    };
  }
}
