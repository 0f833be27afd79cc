import { Inference } from "../models/inference";
import { loadModel } from "../models/modelFolder";
import type { RunMetrics, ScoredSentence } from "../protocol/runs";
import { decoderOf, type Decoder } from "../runs/ranking";
import type { Results } from "../runs/results";
import { scoreNested, type NestedScores } from "../scoring/nested";
import type { TrainingState } from "./checkpoint";
import { isWhollyFrozen, type SetUp } from "./setUp";
import { spanVectors } from "./spanVectors";

/** Scores the saved model on the test split, or on dev if there is none, against all of its labels. */
export async function finalScores(run: SetUp, { bestEpoch, seconds }: TrainingState): Promise<Results> {
  const { job, dataset } = run;
  const frozen = isWhollyFrozen(run) ? run.frozen : undefined;
  const trained = loadModel(job.directory);
  const split = dataset.test.length > 0 ? "test" : "dev";
  const inference = await Inference.create(trained.model, trained.weights, job, frozen);
  const predict = async (name: typeof split): Promise<ScoredSentence[]> => {
    const candidates = await inference.candidates(dataset[name].map(({ tokens }) => tokens));
    return dataset[name].map(({ path, documentId, sentenceIndex, tokens, entities: gold }, index) => {
      return { path, documentId, sentenceIndex, tokens, gold, candidates: candidates[index]! };
    });
  };
  const scored = await predict(split);
  const onDev = split === "test" ? await predict("dev") : undefined;
  await inference.dispose();

  const [ours, papers] = [decoderOf(job.directory), decoderOf(job.directory, "paper")];
  const scoresOf = (sentences: readonly ScoredSentence[]): RunMetrics["scores"] => {
    const under = (decode: Decoder): NestedScores =>
      scoreNested(sentences.map(({ gold, tokens, candidates }) => ({ gold, predicted: decode(tokens, candidates) })));
    return { default: under(ours), paper: under(papers) };
  };
  const [scores, dev] = [scoresOf(scored), onDev && scoresOf(onDev)];
  const vectors = await spanVectors(trained, dataset[split], job, frozen);
  return { metrics: { split, scores, dev, bestEpoch, trainingSeconds: seconds }, scored, vectors };
}
