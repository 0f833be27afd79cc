import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Page } from "../../../server/src/protocol/reviewPanel";
import type { Session } from "./session";

export const TYPE_FIELD = "type-name";
const NUMBERED = 9;

/** The commonest types, for the selected words. */
export function TypeChoice({ session }: { session: Session }): VNode {
  return (
    <div class="row types">
      {session.page!.types.slice(0, NUMBERED).map(({ name, colour }, index) => (
        <button style={{ "--tone": colour }} tabIndex={-1} onClick={() => void session.run(() => session.label(name))}>
          <kbd>{index + 1}</kbd> {name}
        </button>
      ))}
      <button tabIndex={-1} onClick={() => document.getElementById(TYPE_FIELD)?.focus()}>
        <kbd>T</kbd> by name
      </button>
    </div>
  );
}

/**
 * Enter takes the first type that matches what was typed; a new type needs Shift+Enter. The field shows only while it has
 * the focus, but is always there: a name typed ahead of a busy panel would otherwise run as commands.
 */
export function TypeField({ session }: { session: Session }): VNode {
  const [typed, setTyped] = useState("");
  const matching = (text: string): Page["types"] => {
    const wanted = text.trim().toLowerCase();
    const place = (name: string): number => (name.toLowerCase() === wanted ? -1 : name.toLowerCase().indexOf(wanted));
    return session
      .page!.types.filter(({ name }) => name.toLowerCase().includes(wanted))
      .sort((a, b) => place(a.name) - place(b.name));
  };
  const choose = (type: string | undefined): void => {
    if (!type) return;
    document.getElementById(TYPE_FIELD)?.blur();
    void session.run(() => session.label(type));
  };
  return (
    <div class="row types by-name">
      <input
        id={TYPE_FIELD}
        aria-label="Type"
        placeholder="Type"
        tabIndex={-1}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onBlur={({ currentTarget }) => setTyped((currentTarget.value = ""))}
        onKeyDown={({ key, shiftKey, currentTarget: { value } }) =>
          key === "Enter" && choose(shiftKey ? value.trim() : matching(value)[0]?.name)
        }
      />
      {matching(typed).map(({ name, colour }) => (
        // On the press, because the field's blur hides the button before a click is complete.
        <button style={{ "--tone": colour }} tabIndex={-1} onMouseDown={() => choose(name)}>
          {name}
        </button>
      ))}
      {typed.trim() !== "" && <span class="muted">Shift+Enter takes it as typed, for a new type.</span>}
    </div>
  );
}
