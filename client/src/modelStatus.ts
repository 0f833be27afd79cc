import { StatusBarAlignment, ThemeColor, window, type Disposable } from "vscode";
import type { ModelStatus } from "../../server/src/protocol/editor";
import { withoutIcons } from "./questions";

/** Names the model and its device. It stays hidden until the window has shown a corpus file or a model. */
export class ModelStatusItem implements Disposable {
  private readonly item = window.createStatusBarItem("model", StatusBarAlignment.Right, 1000);

  constructor() {
    this.item.name = "Nestling model";
    this.update({ state: "none" });
  }

  update(status: ModelStatus): void {
    const [text, tooltip] = describe(status);
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = status.state === "untrusted" ? "workbench.trust.manage" : "nestling.chooseModel";
    this.item.backgroundColor = status.state === "failed" ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    if ("name" in status) this.show();
  }

  show(): void {
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}

function describe(status: ModelStatus): [text: string, tooltip: string] {
  const name = "name" in status ? withoutIcons(status.name) : "";
  switch (status.state) {
    case "none":
      return ["$(book) Nestling: lexicon", "Suggestions come from the corpus's own labels. Click to choose a model."];
    case "untrusted":
      return ["$(shield) Nestling: lexicon", "No model is loaded until you trust this workspace."];
    case "loading":
      return [`$(loading~spin) Nestling: ${name}`, "Loading the model."];
    case "ready":
      return [`$(chip) Nestling: ${name} on ${status.device}`, `${status.reason}\nClick to choose another model.`];
    case "restarting":
      return [`$(sync~spin) Nestling: restarting ${name}`, status.message];
    case "failed":
      return [`$(error) Nestling: ${name} failed`, `${status.message}\nSuggestions come from the lexicon meanwhile.`];
  }
}
