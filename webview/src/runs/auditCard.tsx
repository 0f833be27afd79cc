import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AuditQuestion } from "../../../server/src/protocol/runsPanel";
import { Prose } from "../shared/prose";
import { Button } from "../shared/toolkit";
import { afterKey, mark, moveTo, selectionOf, startEditing, type Editing } from "./auditEditing";

interface AuditCardProps {
  readonly question: AuditQuestion;
  readonly types: readonly string[];
  readonly onAnswer: (inner: Editing["inner"]) => void;
  readonly onBack: (() => void) | undefined;
}

/** One outer entity to annotate. Nothing here comes from a model. */
export function AuditCard({ question, types, onAnswer, onBack }: AuditCardProps): VNode {
  const { tokens, outer } = question;
  const [editing, show] = useState(() => startEditing(question));
  // Keys can come faster than the page is drawn, so the handlers read the latest state from here.
  const latest = useRef(editing);
  const words = useRef<HTMLDivElement>(null);
  const update = (change: (editing: Editing) => Editing): void => {
    show((latest.current = change(latest.current)));
    words.current?.focus();
  };
  useEffect(() => words.current?.focus(), []);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = afterKey(latest.current, event.key, event.shiftKey, types);
    if (next) update(() => next);
    else if (event.key === "PageUp") onBack?.();
    else if (event.key !== "Enter") return;
    else if (!event.repeat) onAnswer(latest.current.inner);
    event.preventDefault();
  };

  const { start, end } = selectionOf(editing);
  const marks = [
    { ...outer, look: "labelled" as const },
    ...editing.inner.map((entity) => ({ ...entity, look: "missed" as const })),
  ];
  return (
    <section class="audit-card stack">
      <p class="sentence">
        <Prose tokens={tokens} marks={marks} context={25} />
      </p>
      <div
        class="words"
        role="application"
        aria-label={`Words of this ${outer.type}`}
        tabIndex={0}
        ref={words}
        onKeyDown={onKeyDown}
        dir="auto"
      >
        {tokens.slice(outer.start, outer.end).map((token, offset) => {
          const word = outer.start + offset;
          return (
            <span
              class={start <= word && word < end ? "word selected" : "word"}
              onPointerDown={({ shiftKey }) => update((editing) => moveTo(editing, word, shiftKey))}
              onPointerEnter={({ buttons }) => buttons === 1 && update((editing) => moveTo(editing, word, true))}
            >
              {token}
            </span>
          );
        })}
      </div>
      <div class="row">
        {types.map((type, index) => (
          <Button onClick={() => update((editing) => mark(editing, type))}>
            {index < 9 && <kbd>{index + 1}</kbd>} {type}
          </Button>
        ))}
      </div>
      <p class={editing.refusal ? "problem" : "muted"} role="status">
        {editing.refusal ?? `Selected “${tokens.slice(start, end).join(" ")}”. ${marksText(editing, tokens)}`}
      </p>
      <div class="row">
        <Button look="primary" onClick={() => onAnswer(editing.inner)}>
          {editing.inner.length === 0 ? "Nothing inside" : "That is all"} <kbd>Enter</kbd>
        </Button>
        <Button disabled={!onBack} onClick={() => onBack?.()}>
          Back <kbd>Page Up</kbd>
        </Button>
      </div>
    </section>
  );
}

function marksText({ inner }: Editing, tokens: readonly string[]): string {
  const marks = inner.map(({ start, end, type }) => `“${tokens.slice(start, end).join(" ")}” as ${type}`);
  return marks.length === 0 ? "Nothing is marked." : `Marked ${marks.join(", ")}.`;
}
