import type { Entity } from "../corpus/span";
import type { OuterText } from "../ranking/outerText";

/** What several candidates have in common, so that one answer can cover them. */
export interface Pattern {
  readonly key: string;
  /**
   * A group is one text as one type inside one outer type, and an answer without exceptions also covers entities that
   * were not shown. A frame is a place that any text may fill. Its fillers differ too much for that.
   */
  readonly kind: "group" | "frame";
  readonly type: string;
  readonly outerType: string;
  /** The words before the slot, in it and after it. "…" stands for any. */
  readonly shape: readonly [before: string, slot: string, after: string];
}

/** @param candidate It counts from the outer entity's first word. */
export function framesOf(outer: OuterText, candidate: Entity): Pattern[] {
  const [{ words }, { start, end, type }] = [outer, candidate];
  const before = start === 0 ? "" : `${start > 1 ? "… " : ""}${words[start - 1]}`;
  const after = end === words.length ? "" : `${words[end]}${end + 1 < words.length ? " …" : ""}`;
  return [
    pattern("frame", type, outer.type, [before, "…", after]),
    pattern("frame", type, outer.type, [before && "…", "…", after && "…"]),
  ];
}

export function groupOf(outer: OuterText, { start, end, type }: Entity): Pattern {
  return pattern("group", type, outer.type, ["", outer.words.slice(start, end).join(" "), ""]);
}

function pattern(kind: Pattern["kind"], type: string, outerType: string, shape: Pattern["shape"]): Pattern {
  const key = `${kind}\t${type}\t${outerType}\t${shape[0]}\t${shape[1]}\t${shape[2]}`;
  return { key, kind, type, outerType, shape };
}
