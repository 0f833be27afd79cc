import { EventEmitter } from "node:events";
import { basename } from "node:path";
import { messageOf } from "../base/errors";
import type { Candidate } from "../corpus/span";
import type { ModelStatus } from "../protocol/editor";
import type { Predictor } from "../protocol/predictor";

/** How long to wait after each crash in a row. After the last, the model stays stopped until it is chosen again. */
const RESTART_DELAYS_MS = [500, 1000, 2000, 4000, 8000];

/** The one model that suggestions come from. Keeps its process alive. */
export class ActiveModel extends EventEmitter<{ change: [ModelStatus] }> {
  status: ModelStatus = { state: "none" };
  /** The run's folder. */
  directory: string | undefined;
  /** Outlives a crash, so that cached predictions stay on screen while the process restarts. */
  fingerprint: string | undefined;
  private predictor: Predictor | undefined;
  private crashes = 0;
  private restart: NodeJS.Timeout | undefined;
  /** Grows with each choice of model, so that a slow load cannot displace a later choice. */
  private generation = 0;

  constructor(private readonly start: (directory: string) => Promise<Predictor>) {
    super();
  }

  /** Loads in the background. If that fails, the status says why. */
  load(directory: string): void {
    this.stop();
    this.directory = directory;
    this.setStatus({ state: "loading", name: basename(directory) });
    void this.launch(directory, (message) => this.fail(directory, message));
  }

  /** Rejects when the folder cannot be loaded, and the present model then stays. */
  async replaceWith(directory: string): Promise<void> {
    const predictor = await this.start(directory);
    this.stop();
    this.directory = directory;
    this.adopt(predictor);
  }

  unload(state: "none" | "untrusted" = "none"): void {
    this.stop();
    if (this.status.state !== state) this.setStatus({ state });
  }

  /** Undefined when the model is not ready, crashed, or was replaced meanwhile. */
  async predict(sentences: readonly (readonly string[])[]): Promise<Candidate[][] | undefined> {
    const { predictor, directory } = this;
    if (!predictor || !directory) return undefined;
    try {
      const candidates = await predictor.predict(sentences);
      if (predictor !== this.predictor) return undefined;
      this.crashes = 0;
      if (this.status.state === "ready" && this.status.device !== predictor.info.device) this.adopt(predictor);
      return candidates;
    } catch (error) {
      if (predictor === this.predictor) this.recover(directory, messageOf(error));
      return undefined;
    }
  }

  private async launch(directory: string, onFailure: (message: string) => void): Promise<void> {
    const { generation } = this;
    try {
      const predictor = await this.start(directory);
      if (generation === this.generation) this.adopt(predictor);
      else predictor.dispose();
    } catch (error) {
      if (generation === this.generation) onFailure(messageOf(error));
    }
  }

  private adopt(predictor: Predictor): void {
    const { name, device, reason, fingerprint } = predictor.info;
    this.predictor = predictor;
    this.fingerprint = fingerprint;
    this.setStatus({ state: "ready", name, device, reason });
  }

  private recover(directory: string, message: string): void {
    this.predictor?.dispose();
    this.predictor = undefined;
    const delay = RESTART_DELAYS_MS[this.crashes++];
    if (delay === undefined)
      return this.fail(directory, `${message} Try another device in the nestling.device setting.`);
    this.setStatus({ state: "restarting", name: basename(directory), message });
    this.restart = setTimeout(() => void this.launch(directory, (next) => this.recover(directory, next)), delay);
  }

  private fail(directory: string, message: string): void {
    this.fingerprint = undefined;
    this.setStatus({ state: "failed", name: basename(directory), message });
  }

  private stop(): void {
    this.generation++;
    clearTimeout(this.restart);
    this.predictor?.dispose();
    this.predictor = this.directory = this.fingerprint = undefined;
    this.crashes = 0;
  }

  private setStatus(status: ModelStatus): void {
    this.status = status;
    this.emit("change", status);
  }
}
