import { commands, languages, window, workspace, type Disposable, type TextDocument } from "vscode";
import type { Painting } from "../../server/src/protocol/editor";

/** Languages that say nothing about a file's content, and so give way to what the server finds in it. */
export const vagueLanguages = ["plaintext", "tsv"];

/** Gives a file such as `train.txt` the language of its content, and shows what its layout was taken to be. */
export class Recognition implements Disposable {
  private readonly item = languages.createLanguageStatusItem("nestling.layout", []);
  private readonly assumed = new Map<string, string | undefined>();
  /** Each file is switched once, so that a user who switches it back is obeyed. */
  private readonly switched = new Set<string>();
  private readonly listener = window.onDidChangeActiveTextEditor(() => this.showLayout());

  constructor() {
    this.item.name = "Nestling layout";
    this.item.detail = "as Nestling read it; nestling.json can override this";
  }

  update({ uri, language, assumed }: Painting): void {
    this.assumed.set(uri, assumed);
    this.showLayout();
    const document = openDocument(uri);
    if (!language || !document || !vagueLanguages.includes(document.languageId) || this.switched.has(uri)) return;
    this.switched.add(uri);
    void languages.setTextDocumentLanguage(document, language);
  }

  dispose(): void {
    this.item.dispose();
    this.listener.dispose();
  }

  private showLayout(): void {
    const document = window.activeTextEditor?.document;
    const assumed = document && this.assumed.get(document.uri.toString());
    this.item.selector = assumed ? document.languageId : [];
    this.item.text = assumed ?? "";
    // Keys, menus and palette entries in package.json depend on this.
    void commands.executeCommand("setContext", "nestling.inCorpusFile", assumed !== undefined);
  }
}

export function openDocument(uri: string): TextDocument | undefined {
  return workspace.textDocuments.find((document) => document.uri.toString() === uri);
}
