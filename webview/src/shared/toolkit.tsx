// The only importer of the toolkit. It is deprecated, so replacing it must stay a change to this one file.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodePanels,
  vsCodePanelTab,
  vsCodePanelView,
  vsCodeProgressRing,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import { h, type ComponentChildren, type RefObject, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodePanels(),
  vsCodePanelTab(),
  vsCodePanelView(),
  vsCodeProgressRing(),
  vsCodeTextField(),
);

const element = (tag: string, props: object, ...children: ComponentChildren[]): VNode => h(tag, props, ...children);
const sourceOf = <Properties,>(event: Event): Properties => event.currentTarget as Properties;

/** On being attached, the toolkit's controls rename themselves "Checkbox", "Text field" or "Icon Button". */
function useName(label: string | undefined): RefObject<HTMLElement | null> {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => ref.current!.setAttribute("aria-label", label ?? ref.current!.textContent));
  return ref;
}

interface ButtonProps {
  /** `quiet` has no background, for the small actions beside a heading or in a row. */
  readonly look?: "primary" | "secondary" | "quiet";
  readonly disabled?: boolean;
  /** What a screen reader and the tooltip say, where the text alone is ambiguous. */
  readonly label?: string;
  readonly onClick: () => void;
  readonly children: ComponentChildren;
}

export function Button({ look = "secondary", disabled = false, label, onClick, children }: ButtonProps): VNode {
  const appearance = look === "quiet" ? "icon" : look;
  const props = { appearance, class: look, disabled, ref: useName(label), title: label };
  return element("vscode-button", { ...props, onClick: disabled ? undefined : onClick }, children);
}

interface CheckboxProps {
  readonly checked: boolean;
  readonly label?: string;
  readonly onChange: (checked: boolean) => void;
  readonly children?: ComponentChildren;
}

export function Checkbox({ checked, label, onChange, children }: CheckboxProps): VNode {
  // The toolkit also reports the changes that we make.
  const changed = (event: Event): void => {
    if (sourceOf<{ checked: boolean }>(event).checked !== checked) onChange(!checked);
  };
  return element("vscode-checkbox", { onChange: changed, checked, ref: useName(label) }, children);
}

export interface Choice<Value extends string> {
  readonly value: Value;
  readonly label: string;
}

interface DropdownProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  readonly choices: readonly Choice<Value>[];
  readonly onChange: (value: Value) => void;
}

export function Dropdown<Value extends string>({ label, value, choices, onChange }: DropdownProps<Value>): VNode {
  const changed = (event: Event): void => {
    const chosen = sourceOf<{ value: Value }>(event).value;
    if (chosen !== value) onChange(chosen);
  };
  const options = choices.map((choice) =>
    element("vscode-option", { value: choice.value, defaultSelected: choice.value === value }, choice.label),
  );
  // The toolkit loses its selection when the options change under it, so other options get a new element.
  const key = JSON.stringify(choices);
  return element("vscode-dropdown", { key, "aria-label": label, value, onChange: changed }, options);
}

interface TextFieldProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  readonly invalid?: boolean;
  readonly onInput: (value: string) => void;
}

export function TextField({ label, value, placeholder = "", invalid = false, onInput }: TextFieldProps): VNode {
  const typed = (event: Event): void => onInput(sourceOf<{ value: string }>(event).value);
  const props = { value, placeholder, ref: useName(label), "aria-invalid": String(invalid), onInput: typed };
  return element("vscode-text-field", { ...props, class: invalid ? "invalid" : "" });
}

export function Spinner(): VNode {
  return element("vscode-progress-ring", { "aria-hidden": "true" });
}

interface TabsProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  readonly tabs: readonly Choice<Value>[];
  readonly onChange: (value: Value) => void;
  /** The content of the chosen tab. */
  readonly children: ComponentChildren;
}

export function Tabs<Value extends string>({ label, value, tabs, onChange, children }: TabsProps<Value>): VNode {
  const ref = useRef<{ activeid: string }>(null);
  useLayoutEffect(() => void (ref.current!.activeid = `tab-${value}`), [value]);
  // Changes of the fields inside bubble up to here too.
  const changed = (event: Event): void => {
    const chosen = tabs.find((tab) => `tab-${tab.value}` === ref.current?.activeid);
    if (event.target === event.currentTarget && chosen && chosen.value !== value) onChange(chosen.value);
  };
  return element(
    "vscode-panels",
    { ref, "aria-label": label, onChange: changed },
    tabs.map((tab) => element("vscode-panel-tab", { id: `tab-${tab.value}` }, tab.label)),
    tabs.map((tab) => element("vscode-panel-view", { id: `view-${tab.value}` }, tab.value === value && children)),
  );
}
