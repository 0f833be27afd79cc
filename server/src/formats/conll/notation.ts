import type { SchemeName } from "../../corpus/schemes";
import type { Entity } from "../../corpus/span";
import type { TagStyle } from "./tagStyle";

/** An entity with its place: its column among the label columns, or its position among the tags of a cell. */
export interface Layered extends Entity {
  readonly layer: number;
}

/** One sentence's labels, by label column and then by token. */
export type Labels = readonly (readonly string[])[];

/** A label that breaks the notation's rules, though it could be read. */
export interface Fault {
  readonly column: number;
  readonly tokenIndex: number;
  /** What the label was read as a part of, if anything. */
  readonly entity?: Layered;
  readonly code: string;
  readonly message: string;
  /** Labels to put in its place, the likeliest first. */
  readonly repairs: readonly string[];
}

/** How this file spells its labels, beyond the notation. */
export interface Spelling {
  readonly scheme: SchemeName;
  readonly style: TagStyle;
  /** What each label column has outside entities: `O`, `0`, `_`, `*` or nothing. */
  readonly blanks: readonly string[];
}

/** One way of writing entities beside tokens. */
export interface Notation {
  readonly name: "tags" | "brackets" | "entity brackets" | "morpheme tags";
  accepts(label: string, style: TagStyle): boolean;
  decode(labels: Labels, spelling: Spelling): { entities: Layered[]; faults: Fault[] };
  /** Absent where the labels carry more than we read, such as coreference, so that writing would lose it. */
  encode?(entities: readonly Layered[], tokenCount: number, spelling: Spelling): string[][];
}
