import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Session } from "./session";

export const TYPE_FIELD = "type-name";
const NUMBERED = 9;

/** The types for the selected words. Enter takes the first that matches what was typed; a new type needs Shift+Enter. */
export function TypeChoice({ session }: { session: Session }): VNode {
  const [typed, setTyped] = useState("");
  const all = session.page!.types.map((type, index) => ({ ...type, index }));
  const wanted = typed.trim().toLowerCase();
  const place = (name: string): number => (name.toLowerCase() === wanted ? -1 : name.toLowerCase().indexOf(wanted));
  const matching = all
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => place(a.name) - place(b.name));
  const choose = (type: string | undefined): void => {
    if (!type) return;
    setTyped("");
    document.getElementById(TYPE_FIELD)?.blur();
    void session.run(() => session.label(type));
  };
  return (
    <div class="row types">
      {matching.slice(0, NUMBERED).map(({ name, colour, index }) => (
        <button style={{ "--tone": colour }} tabIndex={-1} onClick={() => choose(name)}>
          {index < NUMBERED && <kbd>{index + 1}</kbd>} {name}
        </button>
      ))}
      <input
        id={TYPE_FIELD}
        aria-label="Type"
        placeholder="T: by name"
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && choose(shiftKey ? typed.trim() : matching[0]?.name)}
      />
      {wanted !== "" && matching.length === 0 && <span class="muted">Shift+Enter makes it a new type.</span>}
    </div>
  );
}
