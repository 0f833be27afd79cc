import type { AuditQuestion } from "../../../server/src/protocol/runsPanel";
import { crosses, sameSpan } from "../../../server/src/protocol/spans";

type Entity = AuditQuestion["outer"];

/** The inside of one outer entity while the user marks it. */
export interface Editing {
  readonly outer: Entity;
  /** The selection runs between these two words, both included. */
  readonly anchor: number;
  readonly cursor: number;
  readonly inner: readonly Entity[];
  /** Why the last key did nothing. */
  readonly refusal?: string;
}

export function startEditing({ outer, inner = [] }: AuditQuestion): Editing {
  return { outer, anchor: outer.start, cursor: outer.start, inner };
}

export function selectionOf({ anchor, cursor }: Editing): { start: number; end: number } {
  return { start: Math.min(anchor, cursor), end: Math.max(anchor, cursor) + 1 };
}

export function moveTo({ outer, anchor, inner }: Editing, word: number, extend: boolean): Editing {
  const cursor = Math.max(outer.start, Math.min(outer.end - 1, word));
  return { outer, inner, cursor, anchor: extend ? anchor : cursor };
}

/** Gives the selection this type. Giving it the type that it has removes the mark. */
export function mark(editing: Editing, type: string): Editing {
  const { outer, anchor, cursor } = editing;
  const span = selectionOf(editing);
  if (sameSpan(span, outer)) {
    return { ...editing, refusal: "That is the whole entity. Select only a part of it." };
  }
  if (editing.inner.some((other) => crosses(other, span)))
    return { ...editing, refusal: "That would cross another mark. Remove that one first." };
  const current = selected(editing);
  const others = editing.inner.filter((entity) => entity !== current);
  return { outer, anchor, cursor, inner: current?.type === type ? others : [...others, { ...span, type }] };
}

/** Removes the selected mark, or else the narrowest one under the cursor. */
function unmark(editing: Editing): Editing {
  const { outer, anchor, cursor, inner } = editing;
  const under = inner.filter(({ start, end }) => start <= cursor && cursor < end);
  const doomed = selected(editing) ?? under.sort((a, b) => a.end - a.start - (b.end - b.start))[0];
  return { outer, anchor, cursor, inner: inner.filter((entity) => entity !== doomed) };
}

/** Undefined for a key that is not ours. A digit picks a type by place, and a letter the next with that initial. */
export function afterKey(editing: Editing, key: string, shift: boolean, types: readonly string[]): Editing | undefined {
  const word = { ArrowLeft: editing.cursor - 1, ArrowRight: editing.cursor + 1, Home: -Infinity, End: Infinity }[key];
  if (word !== undefined) return moveTo(editing, word, shift);
  if (key === "Backspace" || key === "Delete") return unmark(editing);
  if (key.length !== 1) return undefined;
  const fitting = /[1-9]/.test(key)
    ? types.slice(Number(key) - 1, Number(key))
    : types.filter((type) => type.toLowerCase().startsWith(key.toLowerCase()));
  const type = fitting[(fitting.indexOf(selected(editing)?.type ?? "") + 1) % fitting.length];
  return type === undefined ? undefined : mark(editing, type);
}

function selected(editing: Editing): Entity | undefined {
  return editing.inner.find((entity) => sameSpan(entity, selectionOf(editing)));
}
