import type { Entity } from "../corpus/span";
import type { OuterText } from "../ranking/outerText";

/** What several candidates have in common, so that one answer can cover them. */
export interface Pattern {
  readonly key: string;
  /** A group is one text as one type inside one outer type. A frame is a place that any text may fill. */
  readonly kind: "group" | "frame";
  readonly type: string;
  readonly outerType: string;
  /** The words before the slot, in it and after it. "…" stands for any. */
  readonly shape: readonly [before: string, slot: string, after: string];
  /** Whether an answer without exceptions also covers entities that were not shown. */
  readonly generalises: boolean;
}

/** @param candidate It counts from the outer entity's first word. */
export function patternsOf({ words, type: outerType }: OuterText, { start, end, type }: Entity): Pattern[] {
  const pattern = (kind: Pattern["kind"], shape: Pattern["shape"], generalises: boolean): Pattern => {
    return { key: [kind, type, outerType, ...shape].join("\t"), kind, type, outerType, shape, generalises };
  };
  const before = start === 0 ? "" : `${start > 1 ? "… " : ""}${words[start - 1]}`;
  const after = end === words.length ? "" : `${words[end]}${end + 1 < words.length ? " …" : ""}`;
  return [
    groupOf({ words, type: outerType }, { start, end, type }),
    pattern("frame", [before, "…", after], !!process.env.FG),
    ...(process.env.NW ? [] : [pattern("frame", [before && "…", "…", after && "…"], false)]),
  ];
}

export function groupOf({ words, type: outerType }: OuterText, { start, end, type }: Entity): Pattern {
  const shape = ["", words.slice(start, end).join(" "), ""] as const;
  return {
    key: ["group", type, outerType, shape[1]].join("\t"),
    kind: "group",
    type,
    outerType,
    shape,
    generalises: !process.env.NG,
  };
}
