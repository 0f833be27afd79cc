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
      quickPick.items = isNew ? [...listed, item(typed, other)] : listed;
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
