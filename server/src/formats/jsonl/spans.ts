import type { StatedFragment } from "../brat/lines";
import { isFields, isString, keyIn, KEYS, type Fields } from "./fields";

/** An entity as a record states it, before anything is known of how it counts. */
export interface StatedSpan {
  readonly fragments: readonly StatedFragment[];
  /** It lists its tokens one by one, so its ends are exclusive whatever the file's are. */
  readonly isListed?: boolean;
  /** A number is an id, whose name the file does not give. */
  readonly type: string | number;
  readonly text?: string;
  readonly score?: number;
}

/** Several if it has several types, and none if the value is no span. `content` is the record's text or its tokens. */
export function spansIn(value: unknown, content: () => string): StatedSpan[] {
  if (Array.isArray(value)) return fromTuple(value, content);
  if (!isFields(value)) return [];
  const place = placeOf(value);
  const typeKey = keyIn(value, KEYS.type, (type) => (Array.isArray(type) ? type.some(isType) : isType(type)));
  if (!place || !typeKey) return [];
  const textKey = KEYS.quotation.find((key) => key !== typeKey && isString(value[key]) && value[key] !== "");
  const text = textKey && (value[textKey] as string);
  const score = typeof value.score === "number" ? value.score : undefined;
  const types = value[typeKey];
  const { fragments, isListed } = place;
  const spanOf = (type: string | number): StatedSpan => ({ fragments, isListed, type, text, score });
  return isType(types) ? [spanOf(types)] : (types as unknown[]).filter(isType).map(spanOf);
}

function isType(value: unknown): value is string | number {
  return isString(value) ? value.trim() !== "" : Number.isInteger(value);
}

function isOffset(value: unknown): boolean {
  return Number.isInteger(value) || (isString(value) && /^\d+$/.test(value));
}

function isPair(value: unknown): value is [unknown, unknown] {
  return Array.isArray(value) && value.length === 2 && value.every(isOffset);
}

const fragmentOf = ([start, end]: readonly unknown[]): StatedFragment => ({ start: Number(start), end: Number(end) });

function placeOf(span: Fields): Pick<StatedSpan, "fragments" | "isListed"> | undefined {
  const start = span[keyIn(span, KEYS.start, () => true) ?? ""];
  const end = span[keyIn(span, KEYS.end, () => true) ?? ""];
  if (isOffset(start) && isOffset(end)) return { fragments: [{ start: Number(start), end: Number(end) }] };
  const [first, length] = [start ?? span.offset, span[keyIn(span, KEYS.length, isOffset) ?? ""]];
  if (isOffset(first) && length !== undefined)
    return { fragments: [fragmentOf([first, Number(first) + Number(length)])] };

  const isList = (value: unknown, test: (item: unknown) => boolean): value is unknown[] =>
    Array.isArray(value) && value.length > 0 && value.every(test);
  for (const range of KEYS.range.map((key) => span[key])) {
    if (isPair(range)) return { fragments: [fragmentOf(range)] };
    if (isList(range, isPair)) return { fragments: (range as unknown[][]).map(fragmentOf) };
  }
  const indexes = KEYS.indexes.map((key) => span[key]).find((value) => isList(value, isOffset));
  return indexes && { fragments: runsOf(indexes.map(Number)), isListed: true };
}

function runsOf(indexes: number[]): StatedFragment[] {
  const runs: { start: number; end: number }[] = [];
  for (const index of indexes.sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last && last.end >= index) last.end = index + 1;
    else runs.push({ start: index, end: index + 1 });
  }
  return runs;
}

/** Two offsets side by side and a type, in any order. A further string that the record holds is the entity's text. */
function fromTuple(tuple: readonly unknown[], content: () => string): StatedSpan[] {
  const at = tuple.findIndex((_, index) => isPair(tuple.slice(index, index + 2)));
  const others = tuple.toSpliced(at, 2);
  if (at < 0 || others.length === 0 || (others.length > 1 && !isString(others[0]))) return [];
  const strings = others.filter(isString);
  const text = strings.length > 1 ? strings.findLast((one) => content().includes(one)) : undefined;
  const type = strings.find((one) => one !== text) ?? others[0];
  return isType(type) ? [{ fragments: [fragmentOf(tuple.slice(at))], type, ...(text && { text }) }] : [];
}
