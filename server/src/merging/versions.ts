/** The texts of one file in a merge. Conflict markers alone do not tell the common ancestor. */
export interface Versions {
  readonly base: string | undefined;
  readonly ours: string;
  readonly theirs: string;
}

export interface Merged {
  readonly text: string;
  readonly clashes: readonly Clash[];
}

/** Two labels that cannot both be right, or that the file cannot hold together. Each is such as "LOC: Oslo". */
export interface Clash {
  readonly ours: string | undefined;
  readonly theirs: string;
  readonly isKept: boolean;
}

/** The sides differ in more than labels, so a person must merge them. */
export class Unmergeable extends Error {}

export function describeClash({ ours, theirs, isKept }: Clash): string {
  if (ours === undefined) return `The file has no room for ${theirs}, which was left out.`;
  return `${ours} clashes with ${theirs}. ${isKept ? "Both were kept" : "Only the first was kept"}.`;
}

const CONFLICT = /^<{7}(?: .*)?\r?\n([^]*?)(?:^\|{7}(?: .*)?\r?\n([^]*?))?^={7}\r?\n([^]*?)^>{7}(?: .*)?(?:\r?\n|$)/gm;

/** The sides of a text with conflict markers. Only git's `diff3` styles give the base. */
export function sidesOf(text: string): Versions | undefined {
  const conflicts = [...text.matchAll(CONFLICT)];
  if (conflicts.length === 0) return undefined;
  const hasBase = conflicts.every((conflict) => conflict[2] !== undefined);
  return {
    base: hasBase ? text.replace(CONFLICT, "$2") : undefined,
    ours: text.replace(CONFLICT, "$1"),
    theirs: text.replace(CONFLICT, "$3"),
  };
}

export const DELETED_AND_CHANGED = "One side has deleted a label that the other has changed.";
