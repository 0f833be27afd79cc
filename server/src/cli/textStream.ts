import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import { UserError } from "../base/errors";
import { commandLine } from "../config/commandLine";
import { encodingOf, projectFiles } from "../config/projectFiles";
import type { Splitter } from "../corpus/rawText/splitter";
import type { FormatName } from "../formats/annotatedFile";
import { decode, misfitIn } from "../formats/encoding";
import { readJson } from "../formats/jsonl/read";
import type { Stretch } from "../formats/jsonl/write";
import { streamKindOf, type StreamKind } from "../formats/streamKind";
import { LineIndex } from "../formats/text";
import { formatProblem } from "./input";

const LINE_FEED = 0x0a;
/** A text without a sentence end or a blank line is cut at a line end after this many characters. */
const LONGEST_WAIT = 200_000;

/** A file or standard input that holds bare text, or JSON lines of it, and so can be tagged as it arrives. */
export interface TextStream {
  readonly path: string;
  readonly kind: StreamKind;
  readonly batches: AsyncIterable<Buffer>;
}

/** Undefined for what must be read whole. For standard input, that is then done. */
export async function openTextStream(path: string, format: FormatName | undefined): Promise<TextStream | undefined> {
  const isStandardInput = path === "-";
  if (!isStandardInput && (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true)) return undefined;
  const rest = inWholeLines(isStandardInput ? process.stdin : createReadStream(path));
  const head: Buffer[] = [];
  const read = (): ReturnType<typeof decode> => decode(Buffer.concat(head), encodingOf(path));
  while (read().text.trim() === "") {
    const { value, done } = await rest.next();
    if (done) break;
    head.push(value);
  }
  const batches = (async function* () {
    yield* head;
    yield* rest;
  })();
  // In UTF-16 a line does not end with its line feed's byte.
  const kind = /utf-?(?:16|32)/i.test(read().encoding) ? undefined : streamKindOf(path, read(), projectFiles, format);
  if (kind) return { path, kind, batches };
  if (isStandardInput) {
    const all: Buffer[] = [];
    for await (const batch of batches) all.push(batch);
    commandLine.standardInput = Buffer.concat(all);
  }
  await rest.return(undefined);
  return undefined;
}

async function* inWholeLines(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer, undefined> {
  let waiting: Buffer[] = [];
  for await (const chunk of stream) {
    const end = chunk.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) yield Buffer.concat([...waiting, chunk.subarray(0, end)]);
    waiting = [...(end > 0 ? [] : waiting), chunk.subarray(end)];
  }
  if (waiting.some(({ length }) => length > 0)) yield Buffer.concat(waiting);
}

/** The stream's texts, as many at a time as have arrived. Each gets an id that `taken` does not have yet. */
export function stretchesOf(
  stream: TextStream,
  splitter: Splitter,
  taken: Map<string, number>,
): AsyncIterable<Stretch[]> {
  const name = stream.path === "-" ? "stdin" : basename(stream.path, ".txt");
  const unique = (id: string): string => {
    const count = taken.set(id, (taken.get(id) ?? 0) + 1).get(id)!;
    return count > 1 ? `${id}~${count}` : id;
  };
  return stream.kind === "prose"
    ? passagesOf(stream, splitter, unique(name))
    : recordsOf(stream, splitter, name, unique);
}

async function* passagesOf(stream: TextStream, splitter: Splitter, id: string): AsyncGenerator<Stretch[]> {
  let [waiting, offset] = ["", 0];
  const take = (end: number): Stretch[] => {
    const prose = waiting.slice(0, end);
    const stretch = { id, prose, offset, sentences: splitter.sentencesOf(prose) };
    [waiting, offset] = [waiting.slice(end), offset + [...prose].length];
    return [stretch];
  };
  for await (const { text } of decoded(stream)) {
    waiting += text;
    const end = splitter.passageEnds(waiting).at(-1) ?? (waiting.length > LONGEST_WAIT ? waiting.length : 0);
    if (waiting.slice(0, end).trim() !== "") yield take(end);
  }
  if (waiting !== "") yield take(waiting.length);
}

async function* recordsOf(
  stream: TextStream,
  splitter: Splitter,
  name: string,
  unique: (id: string) => string,
): AsyncGenerator<Stretch[]> {
  for await (const { text, placeOf } of decoded(stream)) {
    const { documents, problems } = readJson(name, text, { plainText: true });
    for (const problem of problems) {
      console.error(
        formatProblem({ ...problem, ...placeOf(problem.range.from), file: stream.path, severity: "warning" }),
      );
    }
    yield documents.map(({ id, prose, sentences }) => ({
      id: unique(id),
      prose,
      sentences: prose === undefined ? sentences : splitter.sentencesOf(prose),
    }));
  }
}

async function* decoded({
  path,
  batches,
}: TextStream): AsyncGenerator<{ text: string; placeOf: (offset: number) => { line: number; column: number } }> {
  let [linesBefore, encoding] = [0, encodingOf(path)];
  for await (const batch of batches) {
    const source = decode(batch, encoding);
    const [lines, first] = [new LineIndex(source.text), linesBefore + 1];
    const placeOf = (offset: number): { line: number; column: number } => {
      const { line, character } = lines.positionAt(offset);
      return { line: first + line, column: character + 1 };
    };
    if (source.lossy) {
      const { message, offset } = misfitIn(source);
      throw new UserError(`${path}:${placeOf(offset).line}:${placeOf(offset).column} cannot be read.`, message);
    }
    yield { text: source.text, placeOf };
    [linesBefore, encoding] = [linesBefore + lines.lineEndCount, source.encoding];
  }
}
