/** What a user does, each timed from the message that it sends to the answer that shows on screen. */
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { Range, type CodeAction, type Diagnostic } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Painting } from "../../server/src/protocol/editor";
import { SCREEN_LINES, type Client } from "./client";

const KEYS_PER_PLACE = 20;
const PAUSE_MS = 320;
const QUIET_MS = 1000;
/** Its multiples spread evenly, yet never meet the same line in each copy of a repeated file. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** In a column file the user reads and edits one document. In a pair they are two. */
export interface Opened {
  readonly client: Client;
  readonly text: TextDocument;
  readonly labels: TextDocument;
}

async function timed(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Times the first painting, and then waits for the rest of the corpus. */
export async function open(client: Client, document: TextDocument): Promise<number> {
  const painting = client.nextPainting(document);
  const time = await timed(() => (client.open(document), painting));
  // Finding all mentions of an entity takes every file to be read.
  const position = (await painting).marks[0]!.ranges[0]!.start;
  await client.request("textDocument/references", { textDocument: { uri: document.uri }, position, context: {} });
  return time;
}

/** Until nothing more is painted. */
export async function settle({ events }: Client): Promise<void> {
  let last = performance.now();
  const note = (): void => void (last = performance.now());
  events.on("painted", note);
  while (performance.now() - last < QUIET_MS) await sleep(100);
  events.off("painted", note);
}

/** Types a letter into a line of the labels and deletes it again, at places all over the file. */
export async function type({ client, labels }: Opened, keystrokes: number): Promise<number[]> {
  const times: number[] = [];
  const places = keystrokes / KEYS_PER_PLACE;
  for (let place = 1; place <= places; place++) {
    let line = Math.floor(labels.lineCount * ((place * GOLDEN_RATIO) % 1));
    const lengthOf = (): number => labels.getText(Range.create(line, 0, line + 1, 0)).trimEnd().length;
    while (lengthOf() === 0) line = (line + 1) % labels.lineCount;
    client.scrollTo(labels, Math.max(0, line - SCREEN_LINES / 2));
    // A pause, so that some keys meet whatever the server has put off until then.
    await sleep(PAUSE_MS);
    // At the start it changes a word or an id, and at the end a tag or a quoted text.
    const character = place % 2 === 0 ? 0 : lengthOf();
    for (let key = 0; key < KEYS_PER_PLACE; key++) {
      const typed = key % 2;
      const edit = { range: Range.create(line, character, line, character + typed), newText: typed ? "" : "x" };
      times.push(await timed(() => (client.edit(labels, [edit]), client.nextPainting(labels))));
    }
  }
  return times;
}

/** Applies the quick fix of one suggestion after another, until the decision is logged and the text is painted anew. */
export async function accept({ client, text, labels }: Opened, count: number): Promise<number[]> {
  const times: number[] = [];
  while (times.length < count) {
    await sleep(PAUSE_MS);
    const suggestion = client.diagnostics.get(text.uri)!.find(({ code }) => code === "suggestion");
    if (!suggestion) break;
    const params = { textDocument: { uri: text.uri }, range: suggestion.range, context: { diagnostics: [] } };
    const actions = await client.request<CodeAction[]>("textDocument/codeAction", params);
    const fix = actions.find(({ title }) => title === `Accept ${nameIn(suggestion)}`);
    if (!fix) continue;
    const isThis = (other: Diagnostic): boolean =>
      isDeepStrictEqual([other.range, nameIn(other)], [suggestion.range, nameIn(suggestion)]);
    times.push(
      await timed(async () => {
        // An entity that the file cannot hold goes to the log alone.
        if (fix.edit) client.edit(labels, fix.edit.changes![labels.uri]!);
        await client.request("workspace/executeCommand", fix.command!);
        while (client.diagnostics.get(text.uri)!.some(isThis)) await client.nextPainting(text);
      }),
    );
  }
  return times;
}

/** Such as "LOC: Norway". */
function nameIn({ message }: Diagnostic): string {
  return (message as string).replace(/ \(\d\.\d\d\).*/, "");
}

/** Until the visible suggestions are what they will stay. Undefined if the model changed none of them. */
export async function scroll(client: Client, document: TextDocument, first: number): Promise<number | undefined> {
  const start = performance.now();
  const seen: { time: number; suggestions: string }[] = [];
  const note = ({ marks }: Painting): void => {
    const visible = marks.filter(({ kind, ranges: [range] }) => {
      return kind === "suggestion" && range!.start.line >= first && range!.start.line <= first + SCREEN_LINES;
    });
    seen.push({ time: performance.now() - start, suggestions: JSON.stringify(visible) });
  };
  client.events.on("painted", note);
  client.scrollTo(document, first);
  await sleep(2 * QUIET_MS);
  client.events.off("painted", note);
  const settled = seen.findIndex(({ suggestions }) => suggestions === seen.at(-1)!.suggestions);
  return settled > 0 ? seen[settled]!.time : undefined;
}
