import type { SentenceAddress } from "../corpus/document";
import type { Entity } from "../corpus/span";
import type { Decision, Draft } from "../decisions/lines";
import type { TextEdit } from "../formats/annotatedFile";

/** By path. */
export type Edits = ReadonlyMap<string, readonly TextEdit[]>;

/** One action, as data. It is applied wholly or not at all, logged, and undone as one. */
export interface Step {
  /** Completes "Undid …", as in "accepting LOC: Norway". */
  readonly doing: string;
  readonly rulings?: readonly Ruling[];
  /** Labels to add or remove with no new decision, as an undo does. */
  readonly restorations?: readonly (Target & { readonly present: boolean })[];
  /** Planned on the files as they stand, so apply the step in the same turn. */
  readonly edits?: Edits;
  /** What to log besides the rulings. A step with neither is logged as an edit. */
  readonly lines?: readonly Draft[];
  /** Its edits only keep up with what the user typed. It is not logged, since undoing it alone would break the file. */
  readonly isUpkeep?: boolean;
  /** The editor has already written the accepted labels. */
  readonly isWritten?: boolean;
  /** Consequences that the user must agree to first. */
  readonly warnings?: readonly string[];
}

/** An entity in a sentence, named so that it cannot be taken for another after the text has changed. */
export interface Target {
  /** The file that holds the text. */
  readonly path: string;
  readonly at: SentenceAddress;
  readonly tokens: readonly string[];
  readonly entity: Entity;
}

/** An accept adds the label, a reject removes it if it is one, and `complete` says that `inner` is all there is inside. */
export interface Ruling
  extends Target, Pick<Decision, "verdict" | "inner" | "inBulk" | "typeOnly" | "blind" | "confirms"> {
  /** The author could not see what others decided, so this overrules none of their own readings. */
  readonly unaware?: boolean;
}

/** Such as "LOC: Norway". */
export function nameOf({ tokens, entity }: Pick<Target, "tokens" | "entity">): string {
  return `${entity.type}: ${tokens.slice(entity.start, entity.end).join(" ")}`;
}
