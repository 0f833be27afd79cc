import { on } from "node:events";
import { basename } from "node:path";
import { Inference } from "../models/inference";
import { loadModel } from "../models/modelFolder";
import type { PredictorJob, PredictorReply } from "../protocol/predictor";

/** Answers each list of sentences that the parent sends, for as long as the parent lives. */
export async function predict(job: PredictorJob, reply: (message: PredictorReply) => Promise<void>): Promise<void> {
  process.on("disconnect", () => process.exit());
  const requests = on(process, "message");
  const { model, weights, fingerprint } = loadModel(job.modelDirectory);
  const inference = await Inference.create(model, weights, job);
  const { device, reason } = job;
  const { types, targetTypes = types } = model.architecture;
  const info = { name: basename(job.modelDirectory), fingerprint, types: targetTypes, device, reason };
  await reply({ kind: "ready", info });

  for await (const [sentences] of requests) {
    await reply({ kind: "candidates", candidates: await inference.candidates(sentences as string[][]) });
  }
}
