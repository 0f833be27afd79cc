import { decodeNested } from "../../server/src/corpus/decoding";
import { Inference } from "../../server/src/models/inference";
import { loadModel } from "../../server/src/models/modelFolder";
import { Random } from "../../server/src/models/random";
import { presets } from "../../server/src/runs/presets";
import { Session, type Hardware } from "../../server/src/runtime/session";
import { Tensor } from "../../server/src/tensor/tensor";
import { floats } from "../../server/src/tensor/values";
import { Optimiser } from "../../server/src/training/optimiser";
import { spanBatch } from "../../server/src/training/targets";
import type { Job, Outcome, PredictionJob, TrainingJob } from "./job";
import { profileSessions } from "./operatorTime";

const SQUARE = 1536;

const peakBytes = (): number => process.resourceUsage().maxRSS * 1024;

export function nestlingSide(job: Job): Promise<Outcome> {
  return job.kind === "training" ? train(job) : predict(job);
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function train(job: TrainingJob): Promise<Outcome> {
  const operatorSecondsSince = job.isProfiled ? await profileSessions(job.model) : undefined;
  const { model, weights } = loadModel(job.model);
  const { schedule, smoothing } = presets.quick.recipe;
  const { types, head } = model.architecture;
  const options = { types, maxSpanWidth: head.maxSpanWidth, gamma: 0, smoothing };
  const optimiser = new Optimiser(model, weights, { schedule, totalSteps: job.batches.length, hardware: job });

  const take = async (batches: TrainingJob["batches"]): Promise<void> => {
    for (const [step, batch] of batches.entries()) {
      const examples = batch.flatMap((sentence) =>
        model.windows(sentence.tokens).map((window) => ({ window, sentence })),
      );
      await optimiser.step(step, examples, (part) => spanBatch(part, options, new Random(step)));
      globalThis.gc?.({ type: "minor" }); // As the trainer does.
    }
  };
  // A GPU compiles anew for longer sentences, which a real run of thousands of steps does not feel.
  await take(job.device === "cpu" ? job.batches.slice(0, 1) : job.batches);
  const [started, usage] = [performance.now(), process.cpuUsage()];
  const seconds = await secondsOf(() => take(job.batches.slice(1)));
  const { user, system } = process.cpuUsage(usage);
  const times = { seconds, processorSeconds: (user + system) / 1e6, operatorSeconds: operatorSecondsSince?.(started) };
  await optimiser.dispose();
  return { ...times, peakBytes: peakBytes(), flopsPerSecond: await productRate(job) };
}

async function productRate(hardware: Hardware): Promise<number> {
  const x = Tensor.input("x", [SQUARE, SQUARE]);
  const outputs = new Map([["total", x.matmul(x).matmul(x).total()]]);
  const session = await Session.create({ inputs: [x], outputs }, hardware);
  const feeds = new Map([["x", floats(new Float32Array(SQUARE ** 2).fill(0.001), [SQUARE, SQUARE])]]);
  let best = Infinity;
  for (let trial = 0; trial < 4; trial++) best = Math.min(best, await secondsOf(() => session.run(feeds)));
  return (2 * 2 * SQUARE ** 3) / best;
}

async function predict(job: PredictionJob): Promise<Outcome> {
  const { model, weights } = loadModel(job.model);
  if (job.int8 && !model.architecture.transformer?.int8) throw new Error(`${job.model} does not allow 8-bit layers.`);
  const inference = await Inference.create(model, weights, { ...job, float32: !job.int8 });
  await inference.candidates([["Warming", "up"]]);
  let entities: Outcome["entities"];
  const seconds = await secondsOf(
    async () => (entities = (await inference.candidates(job.sentences)).map(decodeNested)),
  );
  return { seconds, peakBytes: peakBytes(), entities };
}
