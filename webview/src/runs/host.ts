import type { DecodingName } from "../../../server/src/protocol/report";
import type { FileQuestion, RunsPanelApi, RunsPanelEvent } from "../../../server/src/protocol/runsPanel";
import { connect } from "../shared/host";
import type { LaunchDraft } from "./launchDraft";

export type TabName = "runs" | "launch" | "report" | "evaluation";

/** Where the user is. It survives a reload of the window. */
export interface View {
  readonly tab: TabName;
  /** The directories of the runs in the report. */
  readonly reported: readonly string[];
  readonly decoding: DecodingName;
  readonly evaluated?: FileQuestion & { readonly askedAt: number };
  readonly draft?: LaunchDraft;
}

/** What every tab gets. */
export interface Navigation {
  readonly view: View;
  readonly go: (change: Partial<View>) => void;
  /** Waits for an action, shows its failure if it fails, and then reads the runs again. */
  readonly act: (action: Promise<unknown>) => void;
}

export const host = connect<RunsPanelApi, RunsPanelEvent, View>();
