import type { Entity } from "./span";

export const schemeNames = ["IO", "IOB1", "IOB2", "BIOES", "BILOU", "BMES"] as const;
export type SchemeName = (typeof schemeNames)[number];

/** A token's place in its entity, whichever letter a scheme spells it with. */
export type Role = "begin" | "inside" | "end" | "single";

/** `undefined` stands for O. */
export interface Tag {
  /** Empty in a label without a prefix, such as `PER`. */
  readonly prefix: string;
  readonly role: Role;
  readonly type: string;
}

/** The type of a bare `B` or `I`, which corpora with one type use. */
export const UNTYPED = "ENTITY";

const prefixes: Record<SchemeName, Record<Role, string>> = {
  IO: { begin: "I", inside: "I", end: "I", single: "I" },
  IOB1: { begin: "I", inside: "I", end: "I", single: "I" },
  IOB2: { begin: "B", inside: "I", end: "I", single: "B" },
  BIOES: { begin: "B", inside: "I", end: "E", single: "S" },
  BILOU: { begin: "B", inside: "I", end: "L", single: "U" },
  BMES: { begin: "B", inside: "M", end: "E", single: "S" },
};

const roles: Record<string, Role> = {
  B: "begin",
  I: "inside",
  M: "inside",
  E: "end",
  L: "end",
  S: "single",
  U: "single",
};

/** Of a prefix in any scheme. */
export function roleOf(prefix: string): Role {
  return roles[prefix]!;
}

/** Whether `tag` carries on the entity of the token before. Like conlleval, this takes any other tag for a start. */
export function continues(before: Tag | undefined, tag: Tag | undefined): boolean {
  if (!before || before.type !== tag?.type) return false;
  return (before.role === "begin" || before.role === "inside") && (tag.role === "inside" || tag.role === "end");
}

export function startsWithInside(scheme: SchemeName): boolean {
  return prefixes[scheme].begin === "I";
}

export function prefixesOf(scheme: SchemeName): string[] {
  return scheme === "IOB1" ? ["I", "B"] : [...new Set(Object.values(prefixes[scheme]))];
}

export interface Neighbourhood {
  /** An entity of the same type ends on the token before, in the same layer. */
  readonly followsSameType: boolean;
  /** The entity is not in the first layer. */
  readonly isInner: boolean;
}

/** The one legal prefix for a token of an entity. Diagnostics, fixes and writers all go by it. */
export function prefixAt(scheme: SchemeName, entity: Entity, tokenIndex: number, around: Neighbourhood): string {
  const [isFirst, isLast] = [tokenIndex === entity.start, tokenIndex === entity.end - 1];
  if (isFirst && startsWithInside(scheme) && (around.isInner || (scheme === "IOB1" && around.followsSameType))) {
    return "B";
  }
  return prefixes[scheme][isFirst ? (isLast ? "single" : "begin") : isLast ? "end" : "inside"];
}

const CLUES = ["free begin", "free inside", "B", "I", "M", "E", "S", "L", "U"];

/** Counts of what tells the schemes apart. A tag is free when the token before it has another type or none. */
export class SchemeEvidence {
  private readonly counts = CLUES.map(() => 0);

  /** Notes one tag of a first layer. */
  observe(before: Tag | undefined, tag: Tag): void {
    const isFree = before?.type !== tag.type;
    if (isFree && tag.role === "begin") this.note("free begin");
    if (isFree && tag.role === "inside") this.note("free inside");
    this.note(tag.prefix);
  }

  include(other: SchemeEvidence, times: 1 | -1 = 1): void {
    for (let clue = 0; clue < CLUES.length; clue++) this.counts[clue]! += times * other.counts[clue]!;
  }

  /** The scheme that most tags follow, so that a few mistakes are reported and do not change the reading. */
  get scheme(): SchemeName {
    const count = (...clues: string[]): number =>
      clues.reduce((sum, clue) => sum + this.counts[CLUES.indexOf(clue)]!, 0);
    const [bioes, bilou] = [count("E", "S"), count("L", "U")];
    if (2 * (bioes + bilou) > count("free begin", "free inside")) {
      return bilou > bioes ? "BILOU" : count("M") > count("I") ? "BMES" : "BIOES";
    }
    if (count("free inside") <= count("free begin")) return "IOB2";
    return count("B") > 0 ? "IOB1" : "IO";
  }

  private note(clue: string): void {
    const index = CLUES.indexOf(clue);
    if (index >= 0) this.counts[index]!++;
  }
}
