import type { Document, TextRange, SentenceAddress } from "../corpus/document";
import type { SchemeName } from "../corpus/schemes";
import type { Entity } from "../corpus/span";

/** `jsonl` is any JSON, also an array. `text` is bare prose, which has no labels and takes none. */
export const formatNames = ["conll", "brat", "bsnlp", "jsonl", "pubtator", "text"] as const;
export type FormatName = (typeof formatNames)[number];

export interface ReadOptions {
  /** Skips recognising the format. */
  readonly format?: FormatName;
  /** Labels are not needed, so texts without any are read too: bare prose, and JSON that has only `text`. */
  readonly plainText?: boolean;
  /** What the user has stated about a column file. The rest is detected. */
  readonly columns?: (path: string) => ColumnOverrides | undefined;
  /** Where an inner entity goes in a column file. By default it follows the file, and a flat file takes pipes. */
  readonly nesting?: "pipes" | "column" | "decisions";
  /** Which tags to read, in a column file that has predictions beside the gold ones. */
  readonly side?: "gold" | "predicted";
  /** What the numbers mean in a JSON file that has them in place of tags or types. */
  readonly tagNames?: TagNames;
  /** The only types allowed, in formats that declare none themselves. */
  readonly types?: readonly string[];
}

/** A list counts from 0. */
export type TagNames = readonly string[] | Readonly<Record<string, string>>;

/** Columns count from 1. */
export interface ColumnOverrides {
  readonly separator?: "tab" | "space" | "comma" | "semicolon";
  readonly token?: number;
  readonly tags?: readonly number[];
  readonly scheme?: SchemeName;
  readonly order?: LayerOrder;
}

export type LayerOrder = "outer-first" | "inner-first";

/** One column or JSONL file, or one text with its annotation file, as read. Any content yields one. */
export interface AnnotatedFile {
  readonly format: FormatName;
  /** The file that `tokenRanges` index: the column file itself, or the `.txt` of a pair. */
  readonly textPath: string;
  /** The file that edits go to. It equals `textPath` unless the format has pairs. */
  readonly annotationPath: string;
  readonly documents: readonly Document[];
  readonly problems: readonly Problem[];
  /** What the reader took the layout to be, in words: "IOB1, tokens in column 1, tags in column 4". */
  readonly assumed: string;
  /** Each token has a line of its own, which an editor may take for the token. */
  readonly isVertical?: boolean;
  /** The types that the format or its configuration declares, each with its colour if it has one. */
  readonly declaredTypes: ReadonlyMap<string, { readonly colour?: string }>;
  /** Where the annotation file states an entity: its tags, its `T` line or its row. */
  annotationRanges(at: SentenceAddress, entity: Entity): readonly TextRange[];
  /** The smallest edit that makes all the changes. Nothing is written. */
  plan(changes: readonly Change[]): EditPlan;
  /**
   * Labels exactly these characters of the text, even part of a word. Only formats with offsets can. With `resized`,
   * that entity moves there and keeps its id, and so its relations.
   */
  planRange?(range: TextRange, type: string, resized?: EntityAddress): EditPlan;
  /** Moves the offsets that miss their words to where those words are now. Empty where none can be. */
  realignment?(): Fix[];
  /** Where a standoff file spells this type, also on lines that gave no entity. */
  typeRanges?(type: string): TextRange[];
  /** What the file holds beyond `documents`, and so a conversion leaves behind: counts by a name in the plural. */
  extras?(keepsTasks?: boolean): Record<string, number>;
  /** What a document's record holds that a task of Label Studio can keep. */
  taskOf?(documentIndex: number): Task | undefined;
}

export interface Task {
  /** Those beside `data`, such as its id. */
  readonly fields?: object;
  /** Without `fields`, it still lacks the text and the document's id. */
  readonly data: object;
  /** What the labelling interface calls the labels and the text. */
  readonly names?: { readonly from_name: unknown; readonly to_name: unknown };
}

export interface EntityAddress {
  readonly at: SentenceAddress;
  readonly entity: Entity;
}

export type Change = { readonly at: SentenceAddress } & (
  | { readonly kind: "add"; readonly entity: Entity }
  | { readonly kind: "remove"; readonly entity: Entity }
  | { readonly kind: "replace"; readonly entity: Entity; readonly by: Entity }
);

export interface EditPlan {
  /** Edits to `annotationPath`, in order and not overlapping. */
  readonly edits: readonly TextEdit[];
  /** Changes that the format cannot hold, such as an inner entity in BSNLP. `edits` makes the others. */
  readonly refused: readonly { readonly change: Change; readonly reason: string }[];
  /** Consequences to confirm first, such as relations that go with a deleted entity. */
  readonly warnings: readonly string[];
}

export interface TextEdit {
  readonly range: TextRange;
  readonly newText: string;
}

export interface Problem {
  readonly path: string;
  readonly range: TextRange;
  /** In a pair, the words of `textPath` that the problem is about. */
  readonly inText?: TextRange;
  readonly severity: "error" | "warning" | "info";
  /** A stable name for the kind of problem, such as `illegal-transition`. */
  readonly code: string;
  readonly message: string;
  /** May be planned on each access, so ask only for those that are shown. */
  readonly fixes: readonly Fix[];
  /** The line, or its label, was left out of `documents`. */
  readonly skipped?: boolean;
}

export interface Fix {
  readonly title: string;
  readonly path: string;
  readonly edits: readonly TextEdit[];
}
