import { Inference } from "../models/inference";
import { loadModel } from "../models/modelFolder";
import type { ScoredSentence } from "../protocol/runs";
import { defaultDecoder, paperDecoder, type Decoder } from "../runs/decoder";
import type { Results } from "../runs/results";
import { scoreNested, type NestedScores } from "../scoring/nested";
import type { Standing } from "./checkpoint";
import { isWhollyFrozen, type SetUp } from "./setUp";
import { spanVectors } from "./spanVectors";

/** Scores the saved model on the test split, or on dev if there is none, against all of its labels. */
export async function finalScores(run: SetUp, { bestEpoch, seconds }: Standing): Promise<Results> {
  const { job, dataset } = run;
  const frozen = isWhollyFrozen(run) ? run.frozen : undefined;
  const trained = loadModel(job.directory);
  const split = dataset.test.length > 0 ? "test" : "dev";
  const inference = await Inference.create(trained.model, trained.weights, job, frozen);
  const candidates = await inference.candidates(dataset[split].map(({ tokens }) => tokens));
  await inference.dispose();

  const scored = dataset[split].map(
    ({ path, documentId, sentenceIndex, tokens, entities: gold }, index): ScoredSentence => {
      return { path, documentId, sentenceIndex, tokens, gold, candidates: candidates[index]! };
    },
  );
  const scoresUnder = (decode: Decoder): NestedScores =>
    scoreNested(scored.map(({ gold, tokens, candidates }) => ({ gold, predicted: decode(tokens, candidates) })));
  const scores = {
    default: scoresUnder(defaultDecoder(job.directory)),
    paper: scoresUnder(paperDecoder),
  };
  const vectors = await spanVectors(trained, dataset[split], job, frozen);
  return { metrics: { split, scores, bestEpoch, trainingSeconds: seconds }, scored, vectors };
}
