import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import {
  createMessageConnection,
  Range,
  type CodeAction,
  type Diagnostic,
  type PublishDiagnosticsParams,
} from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { cliPath, nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { brat, columns, standoff } from "./samples";

const patiently = { timeout: 60_000 };

/** The built server, with a client that knows only standard LSP and declares no capability. */
async function connect(folder: string) {
  const server = spawn(process.execPath, [cliPath, "lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void server.kill());
  const connection = createMessageConnection(server.stdout, server.stdin);
  const diagnostics = new Map<string, Diagnostic[]>();
  const others: { method: string; params: unknown }[] = [];
  connection.onNotification((method, params) => void others.push({ method, params }));
  connection.onNotification("textDocument/publishDiagnostics", (published: PublishDiagnosticsParams) => {
    diagnostics.set(published.uri, published.diagnostics);
  });
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: null,
    rootUri: pathToFileURL(folder).href,
    capabilities: {},
  });
  await connection.sendNotification("initialized", {});

  const uriOf = (name: string) => pathToFileURL(join(folder, name)).href;
  const open = async (name: string) => {
    const uri = uriOf(name);
    const text = readFileSync(join(folder, name), "utf8");
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "", version: 1, text },
    });
    const ask = <Result>(method: string, params: object) =>
      connection.sendRequest<Result>(`textDocument/${method}`, { textDocument: { uri }, ...params });
    return {
      uri,
      ask,
      codes: () => diagnostics.get(uri)?.map(({ code }) => code),
      quickFixes: () =>
        ask<CodeAction[]>("codeAction", {
          range: diagnostics.get(uri)![0]!.range,
          context: { diagnostics: [], only: ["quickfix"] },
        }),
    };
  };
  const execute = ({ command }: CodeAction) => connection.sendRequest("workspace/executeCommand", command);
  return { server, connection, others, uriOf, open, execute };
}

test("a suggestion in a column file is accepted by a plain edit, in a folder with an awkward name", async () => {
  const name = "ein Körper/train.txt";
  const { connection, open, execute, others } = await connect(folderWith({ [name]: columns }));
  const document = await open(name);
  await expect.poll(document.codes, patiently).toEqual(["suggestion"]);

  const [accept] = await document.quickFixes();
  expect(accept!.title).toBe("Accept LOC: Norway");
  const [edit, ...more] = accept!.edit!.changes![document.uri]!;
  expect([edit!.range.start.line, edit!.newText, more]).toEqual([9, expect.stringContaining("|B-LOC"), []]);
  await connection.sendNotification("textDocument/didChange", {
    textDocument: { uri: document.uri, version: 2 },
    contentChanges: [{ range: edit!.range, text: edit!.newText }],
  });
  await execute(accept!);
  await expect.poll(document.codes, patiently).toEqual([]);
  expect(others).toEqual([]);
});

test("a rejection in a BRAT text survives a restart of the server", async () => {
  const folder = folderWith(brat);
  const first = await connect(folder);
  const document = await first.open("a.txt");
  await expect.poll(document.codes, patiently).toEqual(["suggestion"]);
  const [accept, reject] = await document.quickFixes();
  expect(accept!.edit).toEqual({
    changes: {
      [URI.parse(first.uriOf("a.ann")).toString()]: [
        { range: Range.create(2, 27, 2, 27), newText: "\nT4\tLOC 40 46\tNorway" },
      ],
    },
  });
  await first.execute(reject!);
  await first.connection.sendRequest("shutdown");
  await first.connection.sendNotification("exit");
  expect(await once(first.server, "exit")).toEqual([0, null]);

  const reopened = await (await connect(folder)).open("a.txt");
  await expect.poll(reopened.codes, patiently).toEqual([]);
  expect(readFileSync(join(folder, "a.ann"), "utf8")).toBe(standoff);
});

test("every request is answered in a corpus file, and with nothing in an ordinary one", async () => {
  const { open } = await connect(folderWith({ ...brat, "notes.txt": "Norway is far.\n" }));
  const [corpus, ordinary] = [await open("a.ann"), await open("notes.txt")];
  const params = { position: { line: 0, character: 4 }, context: { includeDeclaration: true } };
  for (const method of ["hover", "definition", "references", "documentSymbol"]) {
    expect(JSON.stringify(await corpus.ask(method, params)), method).toMatch(/Norway|LOC|a\.txt/);
    expect(await ordinary.ask(method, params), method).toBeNull();
  }
});

test("a folder that is no model gets one message, and the lexicon carries on", async () => {
  const config = JSON.stringify({ version: 1, model: "notes" });
  const { open, others } = await connect(folderWith({ "a.conll": columns, "nestling.json": config, "notes/a": "" }));
  const document = await open("a.conll");
  await expect.poll(() => others, patiently).toMatchObject([{ method: "window/showMessage" }]);
  expect(JSON.stringify(others)).toContain("notes");
  expect(document.codes()).toEqual(["suggestion"]);
});

test("the server ends when its editor goes away", async () => {
  const { server } = await connect(folderWith());
  server.stdin.end();
  expect(await once(server, "exit")).toEqual([1, null]);
});

test("lsp without --stdio is wrong usage", async () => {
  expect(await nestling(["lsp"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--stdio") });
});
