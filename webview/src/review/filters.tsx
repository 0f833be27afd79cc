import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Filter, Queue } from "../../../server/src/protocol/reviewPanel";
import { Dropdown } from "../shared/toolkit";

interface FiltersProps {
  readonly filter: Filter;
  readonly facets: Queue["facets"];
  readonly onChange: (change: Partial<Filter>) => void;
}

const ANY = "any";
const TITLES = { type: "type", outerType: "outer type", file: "file" } as const;

export function Filters({ filter, facets, onChange }: FiltersProps): VNode {
  const menus = (["type", "outerType", "file"] as const).map((name) => {
    const chosen = filter[name];
    // Prefixed, because a type may be called "any" and the outer type may be empty.
    const choices = facets[name].map(({ value, label }) => ({ value: `=${value}`, label }));
    const choose = (value: string): void => {
      onChange({ [name]: value === ANY ? undefined : value.slice(1) });
    };
    return (
      (choices.length > 1 || chosen !== undefined) && (
        <Dropdown
          label={`Filter by ${TITLES[name]}`}
          value={chosen === undefined ? ANY : `=${chosen}`}
          choices={[{ value: ANY, label: `Any ${TITLES[name]}` }, ...choices]}
          onChange={choose}
        />
      )
    );
  });
  // A menu would otherwise keep the focus and take the next key as a search among its choices.
  const release = (event: Event): void => {
    const menu = (event.target as Element).closest<HTMLElement & { open: boolean }>("vscode-dropdown");
    const isDone = !(event instanceof KeyboardEvent) || ["Enter", "Escape"].includes(event.key);
    if (menu && isDone) setTimeout(() => menu.open || menu.blur());
  };
  return (
    <div class="row filters" onClickCapture={release} onKeyDownCapture={release}>
      {menus}
      <Slider label="Score from" value={filter.minScore} onChange={(minScore) => onChange({ minScore })} />
      <Slider label="to" value={filter.maxScore} onChange={(maxScore) => onChange({ maxScore })} />
    </div>
  );
}

function Slider({
  label,
  value,
  onChange,
}: {
  label: string;
  value: number;
  onChange: (value: number) => void;
}): VNode {
  const [shown, setShown] = useState(value);
  useEffect(() => setShown(value), [value]);
  return (
    <label class="slider">
      {label}
      <input
        type="range"
        min={0}
        max={1}
        step={0.05}
        value={shown}
        onInput={({ currentTarget }) => setShown(currentTarget.valueAsNumber)}
        onChange={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
        onPointerUp={({ currentTarget }) => currentTarget.blur()}
      />
      <output>{shown.toFixed(2)}</output>
    </label>
  );
}
