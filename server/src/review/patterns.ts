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
  /**
   * Whether an answer without exceptions also covers entities that were not shown. A frame's fillers differ too much
   * for that: the rest of them are left to the learner.
   */
  readonly generalises: boolean;
}

/** @param candidate It counts from the outer entity's first word. */
export function patternsOf(outer: OuterText, candidate: Entity): Pattern[] {
  const [{ words }, { start, end, type }] = [outer, candidate];
  const before = start === 0 ? "" : `${start > 1 ? "… " : ""}${words[start - 1]}`;
  const after = end === words.length ? "" : `${words[end]}${end + 1 < words.length ? " …" : ""}`;
  return [
    groupOf(outer, candidate),
    pattern("frame", type, outer.type, [before, "…", after]),
    pattern("frame", type, outer.type, [before && "…", "…", after && "…"]),
  ];
}

export function groupOf(outer: OuterText, { start, end, type }: Entity): Pattern {
  return pattern("group", type, outer.type, ["", outer.words.slice(start, end).join(" "), ""]);
}

function pattern(kind: Pattern["kind"], type: string, outerType: string, shape: Pattern["shape"]): Pattern {
  const key = [kind, type, outerType, ...shape].join("\t");
  return { key, kind, type, outerType, shape, generalises: kind === "group" };
}
