import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { TextDocument, type TextEdit } from "vscode-languageserver-textdocument";
import {
  createMessageConnection,
  type Diagnostic,
  type PublishDiagnosticsParams,
  type MessageConnection,
} from "vscode-languageserver/node";
import { modelChanged, painted, save, scrolled, type Painting } from "../../server/src/protocol/editor";

export const SCREEN_LINES = 50;

/** The built server, spoken to as the VS Code client does. */
export class Client {
  /** Emits `diagnostics` and `painted` for a document, and the state of the model by its name, such as `ready`. */
  readonly events = new EventEmitter();
  readonly diagnostics = new Map<string, Diagnostic[]>();
  private readonly connection: MessageConnection;
  private readonly server;

  constructor(
    private readonly folder: string,
    env: Record<string, string> = {},
  ) {
    this.server = spawn(process.execPath, [resolve("dist/cli.js"), "lsp", "--stdio"], {
      stdio: ["pipe", "pipe", "inherit"],
      env: { ...process.env, ...env },
    });
    this.connection = createMessageConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification("textDocument/publishDiagnostics", (published: PublishDiagnosticsParams) => {
      this.diagnostics.set(published.uri, published.diagnostics);
      this.events.emit("diagnostics", published);
    });
    this.connection.onNotification(painted.method, (painting: Painting) => void this.events.emit("painted", painting));
    this.connection.onNotification(modelChanged, ({ state }) => void this.events.emit(state));
    this.connection.onNotification("window/showMessage", ({ message }: { message: string }) => console.error(message));
    this.connection.onRequest(save, () => true);
    this.connection.onRequest("window/showMessageRequest", () => null);
    this.connection.listen();
  }

  async start(): Promise<this> {
    await this.request("initialize", {
      processId: process.pid,
      rootUri: pathToFileURL(this.folder).href,
      capabilities: {},
      initializationOptions: { extended: true, settings: { device: "cpu" } },
    });
    await this.connection.sendNotification("initialized", {});
    return this;
  }

  async stop(): Promise<void> {
    await this.request("shutdown", null);
    await Promise.all([once(this.server, "exit"), this.connection.sendNotification("exit")]);
    this.connection.dispose();
  }

  request<Result>(method: string, params: object | null): Promise<Result> {
    return this.connection.sendRequest(method, params);
  }

  load(name: string): TextDocument {
    const path = resolve(this.folder, name);
    return TextDocument.create(pathToFileURL(path).href, "plaintext", 1, readFileSync(path, "utf8"));
  }

  open(document: TextDocument): void {
    const { uri, languageId, version } = document;
    this.notify("textDocument/didOpen", { textDocument: { uri, languageId, version, text: document.getText() } });
  }

  close({ uri }: TextDocument): void {
    this.notify("textDocument/didClose", { textDocument: { uri } });
  }

  edit(document: TextDocument, edits: readonly TextEdit[]): void {
    const contentChanges = edits.toReversed().map(({ range, newText }) => ({ range, text: newText }));
    const [uri, version] = [document.uri, document.version + 1];
    this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
    // Only the version is kept in step, so that the client's own copying is no part of any figure.
    TextDocument.update(document, [], version);
  }

  scrollTo({ uri }: TextDocument, first: number): void {
    this.notify(scrolled.method, { uri, visible: [{ first, last: first + SCREEN_LINES }] });
  }

  /** Resolves with the next painting of the document as it is now, which follows its diagnostics. */
  nextPainting(document: TextDocument): Promise<Painting> {
    return new Promise((resolve) => {
      const listener = (painting: Painting): void => {
        if (painting.uri !== document.uri || painting.version !== document.version) return;
        this.events.off("painted", listener);
        resolve(painting);
      };
      this.events.on("painted", listener);
    });
  }

  /** The server's resident memory, without the model's process. */
  get megabytes(): number {
    return Number(execFileSync("ps", ["-o", "rss=", "-p", String(this.server.pid)])) / 1024;
  }

  private notify(method: string, params: object): void {
    void this.connection.sendNotification(method, params);
  }
}
