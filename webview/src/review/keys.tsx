import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** By the names that `keyName` gives: `a`, `shift+a`, `arrowdown`, `space`. */
export type Bindings = Partial<Record<string, () => void>>;

const FIELDS = "input:not([type=checkbox], [type=range]), vscode-text-field, vscode-dropdown";
const CONTROLS = "button, input, vscode-button";

/** Listens on the whole page, so that keys work without first tabbing to anything. Controls keep their own keys. */
export function useKeys(bindings: Bindings): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const name = keyName(event);
      const isLetter = /^(shift\+)?[a-z]$/.test(name);
      const target = event.target as Element;
      if (event.ctrlKey || event.metaKey || event.altKey || !bindings[name]) return;
      if (target.closest(FIELDS) || (!isLetter && name !== "escape" && target.closest(CONTROLS))) return;
      event.preventDefault();
      // A key that is held down may move, but must never decide group after group.
      if (!event.repeat || /arrow|page|^[jk]$/.test(name)) bindings[name]();
    };
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  });
}

/** On a layout with another script, such as a Cyrillic one, a letter goes by its place on the keyboard. */
function keyName({ key, code, shiftKey }: KeyboardEvent): string {
  const name = /^[^\0-\x7F]$/.test(key) && code.startsWith("Key") ? code.slice(3) : key === " " ? "space" : key;
  return `${shiftKey ? "shift+" : ""}${name.toLowerCase()}`;
}

/** A click must not leave the focus on a control, which would then take Space and the arrows. */
export function keepFocus(event: MouseEvent): void {
  event.preventDefault();
  window.focus();
}

interface KeyProps {
  readonly name: string;
  readonly primary?: boolean;
  readonly onPress: () => void;
  readonly children: ComponentChildren;
}

/** A button that shows its key. */
export function Key({ name, primary, onPress, children }: KeyProps): VNode {
  return (
    <button class={primary ? "key primary" : "key"} aria-keyshortcuts={name} onMouseDown={keepFocus} onClick={onPress}>
      <kbd aria-hidden="true">{name}</kbd> {children}
    </button>
  );
}
