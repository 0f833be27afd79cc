import { innerOf, isCard, isPattern, isRight, rowsOf, without } from "./rows";
import type { Session } from "./session";

export interface Key {
  readonly key: string;
  readonly shiftKey: boolean;
  /** When it was typed, which may be well before its turn comes. */
  readonly time: number;
}

type Action = (session: Session, key: Key) => Promise<void> | void;

/** What the footer lists. */
export const keyHelp = [
  ["Enter", "confirm the page"],
  ["↑ ↓", "row"],
  ["Space", "yes or no, or empty a card"],
  ["A R", "all yes, all no"],
  ["← →", "word, with Shift several"],
  ["1–9 T", "type"],
  ["Del", "remove"],
  ["S", "skip"],
  ["U", "undo"],
  ["O", "open"],
  ["/", "search"],
] as const;

const down: Action = (session) => session.moveTo(session.rowIndex + 1);
const up: Action = (session) => session.moveTo(session.rowIndex - 1);

const sideways: Action = (session, { key, shiftKey }) => {
  const { row, selection } = session;
  if (!row || !isCard(row.question)) return;
  const { outer, tokens } = row.example;
  const step = (key === "ArrowRight") === isRightToLeft(tokens) ? -1 : 1;
  const next = selection ? selection.focus + step : step > 0 ? outer.start : outer.end - 1;
  const focus = Math.max(outer.start, Math.min(next, outer.end - 1));
  session.moveTo(session.rowIndex, { anchor: shiftKey && selection ? selection.anchor : focus, focus });
};

const remove: Action = (session) => {
  const { row, selected, bookmark } = session;
  if (!row || !isCard(row.question)) return;
  const inner = innerOf(row, bookmark.corrections);
  session.correct(row, selected ? without(inner, selected) : inner.slice(0, -1));
};

const flip: Action = (session) => {
  const { row, bookmark } = session;
  if (row && isPattern(row.question)) session.correct(row, !isRight(row, bookmark.corrections));
  if (row && isCard(row.question))
    session.correct(row, innerOf(row, bookmark.corrections).length > 0 ? [] : innerOf(row, {}));
};

const all: Action = (session, { key }) => {
  const question = session.row?.question;
  if (!question || !isPattern(question)) return session.warn("A and R are for a group or a frame.");
  for (const row of rowsOf(question)) session.correct(row, key.toLowerCase() === "a");
};

const numbered: Action = (session, { key }) => {
  const { row, page } = session;
  const index = Number(key) - 1;
  if (row?.question.sides?.[index]) return session.correct(row, index);
  const type = page?.types[index];
  if (type) session.label(type.name);
};

const actions: Record<string, Action> = {
  enter: (session, { time }) => session.confirm(time),
  arrowdown: down,
  j: down,
  arrowup: up,
  k: up,
  arrowleft: sideways,
  arrowright: sideways,
  escape: (session) => session.moveTo(session.rowIndex),
  " ": flip,
  a: all,
  r: all,
  backspace: remove,
  delete: remove,
  o: (session) => session.reveal(),
  s: (session) => session.skip(),
  u: (session) => session.undo(),
};

/** Queues what the key does, and says whether it does anything. */
export function press(session: Session, key: Key): boolean {
  const name = key.key.toLowerCase();
  const action = /^[1-9]$/.test(name) ? numbered : Object.hasOwn(actions, name) ? actions[name] : undefined;
  if (action) void session.run(() => action(session, key));
  return action !== undefined;
}

/** As a browser decides for `dir="auto"`: by the first letter. */
export function isRightToLeft(tokens: readonly string[]): boolean {
  return /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/u.test(tokens.join(" "));
}
