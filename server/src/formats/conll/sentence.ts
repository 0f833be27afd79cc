import type { DiscontinuousEntity, Sentence, TextRange } from "../../corpus/document";
import { distinctEntities, type Entity } from "../../corpus/span";
import { refuseDeepNesting } from "../limits";
import { startOfLine } from "../text";
import { labelsOf, type SentenceRows } from "./block";
import type { Cell } from "./cells";
import type { Layout } from "./layout";
import type { Layered, Spelling } from "./notation";
import { changeTo, type BlockProblem } from "./rowProblems";
import { labelRange, rowsIn, shift } from "./rows";

/** A sentence's labels as read under one scheme. Offsets count from the start of its block. */
export interface DecodedRows {
  readonly rows: SentenceRows;
  readonly layered: readonly Layered[];
  readonly entities: readonly Entity[];
  readonly problems: readonly BlockProblem[];
}

export function decodeRows(rows: SentenceRows, layout: Layout, spelling: Spelling): DecodedRows {
  if (layout.labelColumns.length === 0) return { rows, layered: [], entities: [], problems: [] };
  const { entities: found, faults } = layout.notation.decode(labelsOf(rows), spelling);
  const layered = found.slice(); // Without the room that a list grows by, as it is kept.
  refuseDeepNesting(layered);
  const entities = distinctEntities(layered.map(({ start, end, type }) => ({ start, end, type })));
  if (faults.length === 0) return { rows, layered, entities, problems: [] };
  // One bad label breaks the transitions on both its sides, and costs one diagnostic.
  const damaged = new Set(rows.damaged);
  const problems = faults
    .filter(({ tokenIndex }) => !damaged.has(tokenIndex - 1) && !damaged.has(tokenIndex + 1))
    .filter(
      ({ tokenIndex, column }, i, all) => all[i - 1]?.column !== column || all[i - 1]!.tokenIndex !== tokenIndex - 1,
    )
    .map(({ column, tokenIndex, code, message, repairs }) => ({
      range: labelRange(cellsAt(rows, tokenIndex, layout)[layout.labelColumns[column]!]!, layout),
      severity: "error" as const,
      code,
      message,
      repairs: repairs.map(changeTo),
    }));
  return { rows, layered, entities, problems };
}

/** The cells of a token's row, with offsets from the start of the block plus `offset`. */
function cellsAt({ text, tokenEdges }: SentenceRows, tokenIndex: number, layout: Layout, offset = 0): Cell[] {
  const [from, to] = [tokenEdges[2 * tokenIndex]!, tokenEdges[2 * tokenIndex + 1]!];
  // A line end in an earlier cell puts the start of the row on an earlier line.
  for (const start of [startOfLine(text, from), 0]) {
    for (const { line, rows } of rowsIn(text, layout, start)) {
      const row = rows.find((each) => each.line.from + (each.cells[layout.tokenColumn]?.to ?? NaN) === to);
      if (row) return row.cells.map((cell) => ({ ...cell, ...shift(cell, row.line.from + offset) }));
      if (line.to >= to) break;
    }
  }
  return [];
}

const NONE: readonly DiscontinuousEntity[] = [];

/** A sentence that moves with its block. Every edit moves thousands of these, so ranges are worked out when asked for. */
export class ColumnSentence implements Sentence {
  readonly tokens: readonly string[];
  readonly entities: readonly Entity[];
  readonly discontinuous = NONE;
  declare readonly tokenRanges: readonly TextRange[];
  readonly #decoded: DecodedRows;
  readonly #layout: Layout;
  readonly #block: { readonly offset: number };
  #ranges: { readonly offset: number; readonly ofTokens: TextRange[] } | undefined;

  /** An own property, so that `{ ...sentence }` is a whole sentence too. */
  static readonly #lazyRanges: PropertyDescriptor = {
    enumerable: true,
    get(this: ColumnSentence) {
      const { offset } = this.#block;
      if (this.#ranges?.offset !== offset) {
        const edges = this.#decoded.rows.tokenEdges;
        const ofTokens = this.tokens.map((_, i) => ({ from: offset + edges[2 * i]!, to: offset + edges[2 * i + 1]! }));
        this.#ranges = { offset, ofTokens };
      }
      return this.#ranges.ofTokens;
    },
  };

  constructor(decoded: DecodedRows, layout: Layout, block: { readonly offset: number }) {
    this.tokens = decoded.rows.tokens;
    this.entities = decoded.entities;
    this.#decoded = decoded;
    this.#layout = layout;
    this.#block = block;
    Object.defineProperty(this, "tokenRanges", ColumnSentence.#lazyRanges);
  }

  get decoded(): DecodedRows {
    return this.#decoded;
  }

  cellsAt(tokenIndex: number): Cell[] {
    return cellsAt(this.#decoded.rows, tokenIndex, this.#layout, this.#block.offset);
  }
}
