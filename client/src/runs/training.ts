import { setTimeout as sleep } from "node:timers/promises";
import { ProgressLocation, window, type Memento } from "vscode";
import type { RunRow, Runs } from "../../../server/src/protocol/runsPanel";
import { activity, isUnderWay } from "../../../server/src/protocol/runsPanelText";
import { withoutLinks } from "../webviews/failure";
import { askForLaunch } from "./askForLaunch";
import { launchRuns } from "./launchRuns";
import type { RunsPanel, RunsServer } from "./panel";

const FOLLOWED = "nestling.followedRuns";
/** Runs of this command that were stopped. They are followed again if they are resumed. */
const STOPPED = "nestling.stoppedRuns";
const POLL_MILLISECONDS = 700;
/** After the machine has slept, a run looks interrupted until its process renews its claim. */
const POLLS_WHILE_INTERRUPTED = 10;

/** **Train nested-from-flat**: one run from two questions, which becomes the active model when it ends. */
export class Training {
  constructor(
    private readonly server: RunsServer,
    private readonly panel: RunsPanel,
    private readonly memory: Memento,
  ) {}

  async start(): Promise<void> {
    const launch = await askForLaunch(this.server);
    if (!launch) return;
    const [directory] = (await launchRuns(this.server, launch)).directories;
    if (directory !== undefined) await this.follow(directory);
  }

  async resumed({ directories }: Runs): Promise<void> {
    const stopped = this.memory.get<string[]>(STOPPED, []).filter((directory) => directories.includes(directory));
    await Promise.all(stopped.map((directory) => this.follow(directory)));
  }

  /** Picks up the runs that were under way when the window last closed. */
  async rejoin(): Promise<void> {
    await Promise.all(this.memory.get<string[]>(FOLLOWED, []).map((directory) => this.follow(directory)));
  }

  private async remember(list: string, directory: string, isIn: boolean): Promise<void> {
    const others = this.memory.get<string[]>(list, []).filter((other) => other !== directory);
    await this.memory.update(list, isIn ? [...others, directory] : others);
  }

  private async follow(directory: string): Promise<void> {
    await this.remember(FOLLOWED, directory, true);
    const run = await this.showProgress(directory);
    await this.remember(FOLLOWED, directory, false);
    await this.remember(STOPPED, directory, run !== undefined && run.state !== "finished");
    if (!run) return;
    if (run.state === "failed") throw new Error(`Training failed. ${run.message ?? ""}`);
    if (run.state !== "finished") return void this.offerToResume(run);

    if (run.message === undefined) await this.server("activate", { directory });
    void this.offerReport(run);
  }

  /** The user may be in the middle of something, so no panel opens unasked. */
  private async offerReport(run: RunRow): Promise<void> {
    const message = run.message
      ? `${run.message} It is not the active model.`
      : `Training is done, and ${run.name} is now the active model.`;
    if (await window.showInformationMessage(withoutLinks(message), "Show report"))
      this.panel.show({ show: "report", directories: [run.directory] });
  }

  /** Resolves to the run as it ended, or to nothing if it was deleted. */
  private showProgress(directory: string): Thenable<RunRow | undefined> {
    const options = { location: ProgressLocation.Notification, title: "Training", cancellable: true };
    return window.withProgress(options, async (progress, cancellation) => {
      for (let shown = 0, doubts = 0; ; await sleep(POLL_MILLISECONDS)) {
        if (cancellation.isCancellationRequested) await this.server("cancel", { directories: [directory] });
        const run = (await this.server("list", {})).runs.find((run) => run.directory === directory);
        doubts = run?.state === "interrupted" ? doubts + 1 : 0;
        if (doubts > 0 && doubts < POLLS_WHILE_INTERRUPTED) continue;
        if (!run || !isUnderWay(run)) return run;
        const done = run.progress ? (100 * run.progress.step) / run.progress.totalSteps : 0;
        const message = withoutLinks(`${activity(run)}. It goes on if you close the editor.`);
        progress.report({ message, increment: done - shown });
        shown = done;
      }
    });
  }

  private async offerToResume({ name, state }: RunRow): Promise<void> {
    const message = withoutLinks(`The run ${name} was ${state}. You can resume it from the runs panel.`);
    if (await window.showInformationMessage(message, "Show runs")) this.panel.show({ show: "runs" });
  }
}
