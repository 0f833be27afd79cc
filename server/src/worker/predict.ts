import { once } from "node:events";
import { basename } from "node:path";
import { Inference } from "../models/inference";
import { loadModel } from "../models/modelFolder";
import { openChannel } from "../protocol/channel";
import type { Handlers } from "../protocol/panel";
import type { PredictorApi, PredictorJob } from "../protocol/predictor";

/** Answers the parent for as long as it lives. */
export async function predict(job: PredictorJob): Promise<void> {
  let inference: Inference;
  let last: Promise<unknown> = Promise.resolve();
  const handlers: Handlers<PredictorApi> = {
    async load() {
      const { model, weights, fingerprint } = loadModel(job.modelDirectory);
      inference = await Inference.create(model, weights, job);
      const { device, reason } = job;
      const { types, targetTypes = types } = model.architecture;
      return { name: basename(job.modelDirectory), fingerprint, types: targetTypes, device, reason };
    },
    // One list at a time, since they share the model's sessions.
    predict(sentences) {
      const run = (): ReturnType<Inference["candidates"]> => inference.candidates(sentences);
      return (last = last.then(run, run));
    },
  };
  openChannel(handlers, {
    post: (message: object) => process.send!(message, () => {}),
    on: (receive) => process.on("message", receive),
  });
  await once(process, "disconnect");
}
