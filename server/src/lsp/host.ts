import type { Diagnostic, Location, WorkspaceEdit } from "vscode-languageserver";
import type { ModelStatus, Painting, Question } from "../protocol/editor";

/** All that the service asks of an editor. `connectionHost` speaks it over LSP, and tests play it in memory. */
export interface Host {
  publish(uri: string, version: number | undefined, diagnostics: Diagnostic[]): void;
  /** Absent in an editor that draws no decorations. */
  paint?(painting: Painting): void;
  showModel(status: ModelStatus): void;
  /** Resolves to whether the editor made the edit. */
  applyEdit(label: string, edit: WorkspaceEdit): Promise<boolean>;
  /** Resolves to whether the document is saved. */
  save(uri: string): Promise<boolean>;
  pick(question: Question): Promise<string | undefined>;
  confirm(message: string, action: string): Promise<boolean>;
  /** Unlike `confirm`, it does not interrupt, and may never be answered. */
  offer(message: string, action: string): Promise<boolean>;
  reveal(location: Location): Promise<void>;
  tell(level: "info" | "error", message: string): void;
  log(error: unknown): void;
}
