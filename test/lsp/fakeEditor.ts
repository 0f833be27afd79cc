import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Diagnostic, Location, TextDocumentEdit, WorkspaceEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { absolutePath } from "../../server/src/base/paths";
import { executeCommand } from "../../server/src/lsp/commands";
import { Cursor } from "../../server/src/lsp/cursor";
import { codeActions } from "../../server/src/lsp/features/codeActions";
import type { Host } from "../../server/src/lsp/host";
import { Publisher } from "../../server/src/lsp/publisher";
import { Service, type ServiceOptions } from "../../server/src/lsp/service";
import type { ModelStatus, Painting, Question } from "../../server/src/protocol/editor";
import { folderWith } from "../support/folder";

type Options = Partial<Pick<ServiceOptions, "trusted" | "settings" | "startPredictor">>;

export function editorWith(files: Record<string, string | Uint8Array>, options: Options = {}) {
  return new FakeEditor(absolutePath(folderWith(files)), options);
}

/**
 * Plays VS Code against the service, with its vices: it reads every file as UTF-8, evens out line ends on loading,
 * and saves whatever its buffer holds.
 */
export class FakeEditor implements Host {
  readonly service: Service;
  readonly publisher: Publisher;
  readonly messages: string[] = [];
  readonly questions: (Question | string)[] = [];
  readonly statuses: ModelStatus[] = [];
  /** What the user will answer, in turn. */
  readonly answers: (string | boolean | undefined)[] = [];
  revealed: Location | undefined;
  private readonly documents = new Map<string, TextDocument>();
  private readonly published = new Map<string, Diagnostic[]>();
  private readonly paintings = new Map<string, Painting>();

  constructor(
    readonly folder: string,
    options: Options = {},
  ) {
    this.service = new Service({
      host: this,
      folders: [folder],
      trusted: true,
      settings: {},
      versionedEdits: true,
      startPredictor: () => Promise.reject(new Error("This test has no model.")),
      ...options,
    });
    this.publisher = new Publisher(this.service);
    onTestFinished(() => this.service.dispose());
  }

  path = (name: string) => join(this.folder, name);
  uri = (name: string) => URI.file(this.path(name)).toString();
  onDisk = (name: string, encoding: BufferEncoding = "utf8") => readFileSync(this.path(name), encoding);
  buffer = (name: string) => this.documents.get(this.uri(name))!.getText();

  /** Resolves once the file's whole corpus is read. */
  async open(name: string) {
    this.load(this.uri(name));
    const file = this.service.workspace.fileAt(this.path(name));
    if (file) await this.service.workspace.corpusOf(file).loaded;
    return this;
  }

  close(name: string) {
    this.documents.delete(this.uri(name));
    this.service.close(this.uri(name));
  }

  /** Replaces the first occurrence of a text in a buffer. */
  type(name: string, before: string, after: string) {
    this.setText(this.uri(name), this.buffer(name).replace(before, after));
  }

  /** As git or another program would. */
  async writeOnDisk(name: string, content: string) {
    writeFileSync(this.path(name), content);
    this.service.filesChanged([this.path(name)]);
    if (this.documents.has(this.uri(name))) this.setText(this.uri(name), content);
    await new Promise((resolve) => setTimeout(resolve));
  }

  /** Finds a text in a buffer. In it, ‸ marks the cursor, or a pair of them a selection. */
  at(name: string, marked: string): Location {
    const document = this.documents.get(this.uri(name))!;
    const parts = marked.split("‸");
    const found = document.getText().indexOf(parts.join(""));
    if (found < 0) throw new Error(`${name} does not contain ${JSON.stringify(marked)}`);
    const from = found + (parts.length > 1 ? parts[0]!.length : 0);
    const to = from + (parts.length > 2 ? parts[1]!.length : 0);
    return { uri: document.uri, range: { start: document.positionAt(from), end: document.positionAt(to) } };
  }

  cursor = (name: string, marked = "") => Cursor.at(this.service, this.at(name, marked))!;
  run = (command: string, ...args: unknown[]) => executeCommand(this.service, `nestling.${command}`, args);
  actions = (name: string, marked: string) => codeActions(this.service, this.cursor(name, marked));

  async quickFix(name: string, marked: string, title: string) {
    const actions = this.actions(name, marked);
    const action = actions.find((offered) => offered.title.startsWith(title));
    if (!action) throw new Error(`No "${title}" among: ${actions.map((offered) => offered.title).join("; ")}`);
    if (action.edit) await this.applyEdit(title, action.edit);
    if (action.command) await executeCommand(this.service, action.command.command, action.command.arguments);
    return action;
  }

  diagnostics(name: string) {
    this.publisher.publish();
    return this.published.get(this.uri(name)) ?? [];
  }

  /** Such as "LOC: Norway". */
  suggestions(name: string) {
    const suggested = this.diagnostics(name).filter(({ code }) => code === "suggestion");
    return suggested.map(({ message }) => String(message).replace(/ \(\d.*/, ""));
  }

  painting(name: string) {
    this.publisher.publish();
    return this.paintings.get(this.uri(name))!;
  }

  /** The text at a location, in the editor's terms. */
  textAt({ uri, range }: Location) {
    return (this.documents.get(uri) ?? TextDocument.create(uri, "", 0, asLoaded(uri))).getText(range);
  }

  publish = (uri: string, _: unknown, diagnostics: Diagnostic[]) => void this.published.set(uri, diagnostics);
  paint = (painting: Painting) => void this.paintings.set(painting.uri, painting);
  showModel = (status: ModelStatus) => void this.statuses.push(status);
  tell = (_: unknown, message: string) => void this.messages.push(message);
  reveal = async (location: Location) => void (this.revealed = location);
  pick = async (question: Question) => this.answer(question) as string | undefined;
  offer = async (_: string, action: string) => this.answers.length > 0 && this.answer(action) === true;
  confirm = async (message: string) => this.answer(message) === true;

  log(error: unknown) {
    throw error;
  }

  async applyEdit(_: string, edit: WorkspaceEdit) {
    for (const { textDocument, edits } of edit.documentChanges as TextDocumentEdit[]) {
      const document = this.documents.get(textDocument.uri) ?? this.load(textDocument.uri);
      if ((textDocument.version ?? document.version) !== document.version) return false;
      this.setText(document.uri, TextDocument.applyEdits(document, edits as never));
    }
    return true;
  }

  async save(uri: string) {
    const path = URI.parse(uri).fsPath;
    const bom = readFileSync(path, "utf8").startsWith("\uFEFF") ? "\uFEFF" : "";
    writeFileSync(path, bom + this.documents.get(uri)!.getText());
    this.service.filesChanged([path]);
    return true;
  }

  private answer(question: Question | string) {
    this.questions.push(question);
    if (this.answers.length === 0) throw new Error(`Unexpected question: ${JSON.stringify(question)}`);
    return this.answers.shift();
  }

  private load(uri: string) {
    const document = TextDocument.create(uri, "plaintext", 1, asLoaded(uri));
    this.documents.set(uri, document);
    this.service.open(uri, 1, document.getText());
    return document;
  }

  private setText(uri: string, text: string) {
    const document = this.documents.get(uri)!;
    TextDocument.update(document, [{ text }], document.version + 1);
    this.service.change(uri, document.version, [{ text }]);
  }
}

function asLoaded(uri: string) {
  const text = readFileSync(URI.parse(uri).fsPath, "utf8").replace(/^\uFEFF/, "");
  const isMostlyCrlf = text.split("\r").length * 2 > text.split("\n").length + 1;
  return text.replace(/\r\n?|\n/g, isMostlyCrlf ? "\r\n" : "\n");
}
