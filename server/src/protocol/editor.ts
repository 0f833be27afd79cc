/** The messages that the server and the VS Code client add to LSP. Other clients work without them. */
import { NotificationType } from "vscode-languageserver-protocol";
import type { DeviceChoice } from "./devices";

/** The `nestling` section of the editor's settings. */
export interface Settings {
  readonly device: DeviceChoice;
  /** Empty for the Node that runs the server. */
  readonly nodePath: string;
  /** 0 lets the runtime choose. */
  readonly threads: number;
}

export interface InitializationOptions {
  /** False in a workspace whose files may not load a model or name a program. True when left out. */
  readonly trusted?: boolean;
  readonly settings?: Partial<Settings>;
}

/** Client to server: the user now trusts the workspace. */
export const trustGranted = new NotificationType<void>("nestling/trustGranted");
