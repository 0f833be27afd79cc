import { UserError } from "../base/errors";
import { decodeFlat, decodeNested } from "../corpus/decoding";
import { outermost } from "../corpus/nesting";
import type { Batch } from "../models/batch";
import { Inference } from "../models/inference";
import { saveModel } from "../models/modelFolder";
import type { Weights } from "../models/pass";
import { Random } from "../models/random";
import { scoreNested } from "../scoring/nested";
import { sizeOf } from "../tensor/values";
import { epochBatches } from "./batching";
import { loadCheckpoint, saveCheckpoint, type TrainingState } from "./checkpoint";
import { ACTIVATION_BYTES, Optimiser } from "./optimiser";
import { ProgressMeter, type Emit } from "./progress";
import type { SetUp } from "./setUp";
import { spanBatch, tagBatch, type Example } from "./targets";

/** A crash loses at most about this much work. */
const CHECKPOINT_SECONDS = 120;

/** Trains a run from its last checkpoint, leaving the model of the best epoch in its folder. */
export class Trainer {
  private readonly examples: Example[];
  private readonly stepsPerEpoch: number;
  private readonly totalSteps: number;
  private readonly standing: TrainingState;
  private readonly optimiser: Optimiser;
  private readonly meter: ProgressMeter;
  private savedAtSeconds = 0;

  /** @param onSteps Hears whether the checkpoint holds every step taken. While it does, a kill loses nothing. */
  constructor(
    private readonly run: SetUp,
    private readonly emit: Emit,
    private readonly onSteps?: (areSaved: boolean) => void,
  ) {
    const { model, dataset, settings, recipe, job, initial } = run;
    this.examples = dataset.train.flatMap((sentence) =>
      model.windows(sentence.tokens).map((window) => ({ window, sentence })),
    );
    this.stepsPerEpoch = Math.ceil(this.examples.length / settings.batchSize);
    this.totalSteps = this.stepsPerEpoch * settings.epochs;

    const { standing, state } = loadCheckpoint(job.directory);
    this.standing = standing;
    const onShrink = (): void =>
      emit({ kind: "notice", message: "Memory ran out, so each batch now runs in smaller parts." });
    const activationBytes = ACTIVATION_BYTES / 4 ** (job.deaths ?? 0);
    const options = {
      schedule: recipe.schedule,
      totalSteps: this.totalSteps,
      hardware: job,
      activationBytes,
      onShrink,
    };
    this.optimiser = new Optimiser(model, new Map([...initial, ...state]), options);
    this.meter = new ProgressMeter(emit);
  }

  /** If the signal aborts, it saves a checkpoint and throws. */
  async train(signal: AbortSignal): Promise<TrainingState> {
    const { standing, stepsPerEpoch, totalSteps } = this;
    const { settings, recipe, job } = this.run;
    const parameters = this.optimiser.parameters.reduce((count, { shape }) => count + sizeOf(shape), 0);
    this.emit({ kind: "started", totalSteps, parameters, device: job.device, reason: job.reason });

    if (standing.awaitsScore) await this.scoreEpoch(await this.optimiser.snapshot());
    while (standing.step < totalSteps) {
      const epoch = Math.floor(standing.step / stepsPerEpoch) + 1;
      if (epoch - standing.bestEpoch > (recipe.patience ?? Infinity)) break;
      const order = new Random(settings.seed, "order", epoch);
      const batches = epochBatches(this.examples, ({ window }) => window.words.length, settings.batchSize, order);
      for (const batch of batches.slice(standing.step % stepsPerEpoch)) {
        if (signal.aborted || this.meter.seconds - this.savedAtSeconds > CHECKPOINT_SECONDS) await this.checkpoint();
        signal.throwIfAborted();
        await this.step(epoch, batch);
        // Each step leaves its inputs behind. Freed while young, they do not set off a collection of the whole heap.
        globalThis.gc?.({ type: "minor" });
      }
      // Scoring can take minutes, and nobody who cancels should wait for it.
      const state = await this.optimiser.snapshot();
      standing.awaitsScore = true;
      await this.checkpoint(state);
      await this.scoreEpoch(state);
    }
    await this.optimiser.dispose();
    return standing;
  }

  private async step(epoch: number, examples: readonly Example[]): Promise<void> {
    const { model, settings, recipe, frozen } = this.run;
    const { types, head } = model.architecture;
    const options = { types, maxSpanWidth: head.maxSpanWidth, gamma: settings.gamma, smoothing: recipe.smoothing };
    const random = new Random(settings.seed, "step", this.standing.step);
    const batchOf = (part: Example[]): Batch => {
      const batch = (model.isTagger ? tagBatch : spanBatch)(part, options, random);
      return { ...batch, frozen: frozen?.(batch.sentences) };
    };

    const loss = await this.optimiser.step(this.standing.step, examples, batchOf);
    if (!Number.isFinite(loss)) {
      throw new UserError(
        `Training diverged at step ${this.standing.step + 1}.`,
        "Try another seed, preset or device.",
      );
    }
    this.onSteps?.(false);
    this.standing.epochLoss += loss;
    const at = { epoch, epochs: settings.epochs, step: ++this.standing.step, totalSteps: this.totalSteps };
    this.meter.record(at, loss, examples.length);
  }

  private async scoreEpoch(state: Weights): Promise<void> {
    const { model, initial, job } = this.run;
    const { standing } = this;
    const epoch = standing.step / this.stepsPerEpoch;
    const weights = new Map([...initial].map(([name, untrained]) => [name, state.get(name) ?? untrained]));
    const devF1 = await this.devF1(weights);
    // A tie goes to the later epoch, so that a tiny dev set does not keep a barely trained model.
    if (devF1 >= standing.bestDevF1) {
      saveModel(job.directory, model, weights);
      Object.assign(standing, { bestEpoch: epoch, bestDevF1: devF1 });
    }
    const loss = standing.epochLoss / this.stepsPerEpoch;
    Object.assign(standing, { epochLoss: 0, awaitsScore: false });
    this.onSteps?.(false); // A kill from here on could lose the epoch's event.
    await this.checkpoint(state);
    this.emit({ kind: "epoch", epoch, loss, devF1 });
  }

  /** On flat labels, so no nested label has a say, except under gold supervision. */
  private async devF1(weights: Weights): Promise<number> {
    const { model, dataset, settings, recipe, job, frozen } = this.run;
    const inference = await Inference.create(model, weights, job, frozen);
    const candidates = await inference.candidates(dataset.dev.map(({ tokens }) => tokens));
    await inference.dispose();
    const comparisons = dataset.dev.map(({ entities }, index) => {
      const found = candidates[index]!;
      if (settings.supervision === "gold") return { gold: entities, predicted: decodeNested(found) };
      const predicted = recipe.devDecoding === "flat" ? decodeFlat(found) : outermost(decodeNested(found));
      return { gold: outermost(entities), predicted };
    });
    return scoreNested(comparisons).overall.f1;
  }

  private async checkpoint(state?: Weights): Promise<void> {
    const { standing, meter } = this;
    standing.seconds += meter.seconds - this.savedAtSeconds;
    this.savedAtSeconds = meter.seconds;
    saveCheckpoint(this.run.job.directory, { standing, state: state ?? (await this.optimiser.snapshot()) });
    this.onSteps?.(true);
  }
}
