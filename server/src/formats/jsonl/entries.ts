import { createScanner, parse, type ParseError } from "jsonc-parser";
import type { TextRange } from "../../corpus/document";
import { linesOf } from "../text";
import { isRecord } from "./dialects";
import { isFields, KEYS } from "./fields";

/** Blank lines, comments, and the fences of a text that was copied from a page. */
const NO_DATA = /^\s*(?:$|\/\/|```)/;
const LIST_OF_RECORDS = /^\[\s*(?:[[{\]]|\/[/*])/;
const DEEPEST_WRAPPING = 3;

export function startsLikeJson(text: string): boolean {
  const [first] = dataLines(text);
  return first !== undefined && /^\s*(?:\{\s*(?:["'}]|$)|\[\s*(?:["[{\]]|$))/.test(first.text);
}

/** Where the records stand: one on each line, or in an array, which may lie inside an object. Any may be malformed. */
export function* entriesOf(text: string): Generator<TextRange> {
  if (hasRecordOnEachLine(text)) {
    let isFirst = true;
    for (const { text: line, from } of dataLines(text)) {
      const range = { from: from + line.length - line.trimStart().length, to: from + line.trimEnd().length };
      // Only a file's sole line can wrap the records, so the others need no parsing here.
      yield* isFirst || opensList(text, range) ? unwrapped(text, range, 0) : [range];
      isFirst = false;
    }
    return;
  }
  const [first] = dataLines(text);
  const whole = { from: text.indexOf(first?.text.trim() ?? "", first?.from), to: text.length };
  if (opensList(text, whole)) yield* unwrapped(text, whole, 0);
  else for (const range of containersIn(text, whole, 0)) yield* unwrapped(text, range, 0);
}

/** Throws if the text is not JSON. Comments and trailing commas are allowed. */
export function valueOf(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch (error) {
    const errors: ParseError[] = [];
    const value: unknown = parse(source.replace(/,$/, ""), errors, { allowTrailingComma: true });
    if (errors.length > 0) throw error;
    return value;
  }
}

export function valueIfAny(source: string): unknown {
  try {
    return valueOf(source);
  } catch {
    return undefined;
  }
}

function* dataLines(text: string): Generator<{ text: string; from: number }> {
  for (const line of linesOf(text)) if (!NO_DATA.test(line.text)) yield line;
}

/** One of the first lines is a whole value, and the file does not open an array or an indented object around it. */
function hasRecordOnEachLine(text: string): boolean {
  let tried = 0;
  for (const { text: line } of dataLines(text)) {
    if ((tried === 0 || /^[[{]/.test(line)) && typeof valueIfAny(line.trim()) === "object") return true;
    if (/^\s*(?:\[|\{\s*$)|[[{,]\s*$/.test(line) || ++tried === 5) break;
  }
  return false;
}

function opensList(text: string, { from }: TextRange): boolean {
  return LIST_OF_RECORDS.test(text.slice(from, from + 1000));
}

function* unwrapped(text: string, range: TextRange, depth: number): Generator<TextRange> {
  if (opensList(text, range) && depth < DEEPEST_WRAPPING) {
    for (const item of containersIn(text, range, 1)) yield* unwrapped(text, item, depth + 1);
    return;
  }
  if (!isWrapper(valueIfAny(text.slice(range.from, range.to)), depth)) {
    yield range;
    return;
  }
  for (const part of containersIn(text, range, 1)) {
    const value = valueIfAny(text.slice(part.from, part.to));
    if (isRecord(value) || isWrapper(value, depth + 1)) yield* unwrapped(text, part, depth + 1);
  }
}

function isWrapper(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null || depth >= DEEPEST_WRAPPING || isRecord(value)) return false;
  // Spans and tokens have a "text" too.
  const isSpan = (part: unknown): boolean => isFields(part) && KEYS.start.some((key) => key in part);
  return Object.values(value).some((part) => (isRecord(part) && !isSpan(part)) || isWrapper(part, depth + 1));
}

/** The objects and arrays at one depth. If the text is cut short, the last range is what remains, even if nothing. */
function* containersIn(text: string, { from, to }: TextRange, wanted: number): Generator<TextRange> {
  const scanner = createScanner(text, true);
  scanner.setPosition(from);
  let [depth, start] = [0, to];
  for (scanner.scan(); scanner.getTokenOffset() < to; scanner.scan()) {
    const at = scanner.getTokenOffset();
    if ("[{".includes(text[at]!) && depth++ === wanted) start = at;
    if ("]}".includes(text[at]!) && --depth === wanted) yield { from: start, to: at + 1 };
  }
  if (depth > 0) yield { from: depth > wanted ? start : to, to };
}
