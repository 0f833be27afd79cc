import { window, type QuickPickItem } from "vscode";
import type { Question } from "../../server/src/protocol/editor";

interface Item extends QuickPickItem {
  readonly answer: string;
}

export function askInQuickPick({ title, choices, other }: Question): Promise<string | null> {
  const item = (answer: string, description?: string): Item => ({ answer, label: withoutIcons(answer), description });
  const listed = choices.map(({ label, description }) => item(label, description && withoutIcons(description)));
  const quickPick = window.createQuickPick<Item>();
  quickPick.title = title;
  quickPick.items = listed;
  if (other !== undefined) {
    quickPick.placeholder = listed.length > 0 ? "Choose one, or type a new name" : "Type a name";
    quickPick.onDidChangeValue((value) => {
      const typed = value.trim();
      const isNew = typed !== "" && !listed.some(({ answer }) => answer === typed);
      // The editor sorts by how well a label matches, which would put the typed name first. So its label never does.
      const fresh = { answer: typed, label: `$(add) ${other}`, description: withoutIcons(typed), alwaysShow: true };
      quickPick.items = isNew ? [...listed, fresh] : listed;
    });
  }
  return new Promise<string | null>((resolve) => {
    quickPick.onDidAccept(() => resolve(quickPick.activeItems[0]?.answer ?? null));
    quickPick.onDidHide(() => resolve(null));
    quickPick.show();
  }).finally(() => void quickPick.dispose());
}

export async function askInDialog({ message, action }: { message: string; action: string }): Promise<boolean> {
  return (await window.showWarningMessage(message, { modal: true }, action)) === action;
}

export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
