import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { keepFocus } from "./keys";

interface TypePickerProps {
  readonly title: string;
  readonly types: readonly string[];
  readonly onPick: (type: string) => void;
  readonly onCancel: () => void;
}

/** Typing narrows the corpus's types, or names a new one. */
export function TypePicker({ title, types, onPick, onCancel }: TypePickerProps): VNode {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current!.focus(), []);
  const [typed, setTyped] = useState("");
  const [index, setIndex] = useState(0);
  const name = typed.trim();
  const place = (type: string): number => type.toLowerCase().indexOf(name.toLowerCase());
  const known = types
    .filter((type) => place(type) >= 0)
    .sort((a, b) => +(b === name) - +(a === name) || place(a) - place(b));
  const choices = name === "" || types.includes(name) ? known : [...known, name];

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && choices.length > 0) setIndex((index + step + choices.length) % choices.length);
    else if (event.key === "Enter" && choices[index] !== undefined) onPick(choices[index]);
    else if (event.key === "Escape") onCancel();
    else return;
    event.preventDefault();
  };
  return (
    <div class="stack tool">
      <label class="row">
        {title}
        <input
          ref={field}
          type="text"
          role="combobox"
          aria-expanded="true"
          aria-controls="types"
          aria-activedescendant={`type-${index}`}
          placeholder="Type a name, or use ↑ ↓"
          spellcheck={false}
          value={typed}
          onKeyDown={onKeyDown}
          onInput={({ currentTarget }) => (setTyped(currentTarget.value), setIndex(0))}
        />
        <span class="muted">
          <kbd>Enter</kbd> picks · <kbd>Esc</kbd> cancels
        </span>
      </label>
      <div id="types" class="row" role="listbox" aria-label="Types">
        {choices.map((type, position) => (
          <button
            key={type}
            id={`type-${position}`}
            role="option"
            tabIndex={-1}
            aria-selected={position === index}
            class={position === index ? "key primary" : "key"}
            onMouseDown={keepFocus}
            onClick={() => onPick(type)}
          >
            {position < known.length ? type : `${type} (new type)`}
          </button>
        ))}
      </div>
    </div>
  );
}
