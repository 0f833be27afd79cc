import type { ComponentChild, VNode } from "preact";
import "./prose.css";

export interface ProseMark {
  readonly start: number;
  readonly end: number;
  readonly type: string;
  /** The looks differ in their outline, not only in colour. */
  readonly look: "labelled" | "suggested" | "wrong" | "missed";
}

interface ProseProps {
  readonly tokens: readonly string[];
  /** A mark that crosses an earlier one is left out. */
  readonly marks: readonly ProseMark[];
  /** How many words to keep on each side of the marks. All of them by default. */
  readonly context?: number;
}

/** A sentence with its entities in nested brackets. */
export function Prose({ tokens, marks, context = Infinity }: ProseProps): VNode {
  const ordered = marks.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const from = Math.max(0, (ordered[0]?.start ?? 0) - context);
  const to = Math.min(tokens.length, Math.max(0, ...marks.map(({ end }) => end)) + context);
  return (
    <span class="prose" dir="auto">
      {from > 0 && "… "}
      {nest(tokens, ordered, from, to)}
      {to < tokens.length && " …"}
    </span>
  );
}

function nest(tokens: readonly string[], marks: readonly ProseMark[], from: number, to: number): ComponentChild[] {
  const parts: ComponentChild[] = [];
  for (let position = from; position < to;) {
    if (position > from) parts.push(" ");
    const index = marks.findIndex(({ start, end }) => start === position && end <= to);
    const mark = marks[index];
    parts.push(
      mark ? (
        <span class={`mark ${mark.look}`}>
          {nest(tokens, marks.slice(index + 1), mark.start, mark.end)}
          <span class="type">{mark.type}</span>
        </span>
      ) : (
        tokens[position]
      ),
    );
    position = mark?.end ?? position + 1;
  }
  return parts;
}
