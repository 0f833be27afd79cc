import { SchemeEvidence } from "../../corpus/schemes";
import type { Line } from "../text";
import type { Cell } from "./cells";
import type { Row } from "./dialect";
import type { Layout } from "./layout";
import { documentStartIn, markerOn, type Marker } from "./markers";
import { badLabel, invisibleCharacters, strayRow, surplusCells, type BlockProblem } from "./rowProblems";
import { hasLabel, isLabelled, labelOf, rowsIn, tokenCell } from "./rows";
import { tagsIn } from "./tagStyle";

/** The lines between two blank ones. Offsets count from its start, so it stays valid wherever edits move it. */
export interface Block {
  readonly text: string;
  readonly items: readonly (SentenceRows | DocumentStart)[];
  readonly problems: readonly BlockProblem[];
  readonly evidence: SchemeEvidence;
  readonly comments: number;
}

export interface DocumentStart {
  readonly documentId: string | undefined;
}

export interface SentenceRows {
  /** The whole block. */
  readonly text: string;
  readonly tokens: string[];
  /** Where each token starts and ends, in turn. */
  readonly tokenEdges: number[];
  /** By label column, then by token. A label that is missing or malformed is empty. */
  readonly labels: string[][];
  /** The tokens that have such a label. */
  readonly damaged: number[];
}

export function parseBlock(text: string, layout: Layout): Block {
  const items: (SentenceRows | DocumentStart)[] = [];
  const problems: BlockProblem[] = [];
  const isPlain = !/[^\t\n\r -~\u00A0-\u00AC\u00AE-\u02FF]/.test(text);
  const [documentName, sentenceName] = [watchColumn(layout.documentColumn), watchColumn(layout.sentenceColumn)];
  let sentence: SentenceRows | undefined;
  let mayEnd = false;
  let comments = 0;

  function addToken(row: Row): void {
    const { line, cells } = row;
    const token = tokenCell(cells, layout);
    const isSound = isLabelled(cells, layout);
    if (!token?.text || (!isSound && !isHalfTyped(token, cells, layout)))
      return void problems.push(strayRow(row, layout));

    const labels = layout.labelColumns.map((column, index) =>
      isSound || hasLabel(cells, index, layout) ? labelOf(cells[column]!, layout) : "",
    );
    const documentId = documentName(cells);
    const sentenceId = sentenceName(cells);
    if (documentId) items.push({ documentId });
    if (!sentence || documentId || sentenceId || (mayEnd && !labels.some((label) => label.startsWith("I-")))) {
      items.push((sentence = { text, tokens: [], tokenEdges: [], labels: labels.map(() => []), damaged: [] }));
    }
    if (!isSound) {
      problems.push(badLabel(row, layout));
      sentence.damaged.push(sentence.tokens.length);
    } else if (cells.length > layout.width && layout.notation.name === "tags" && labels.length > 0) {
      problems.push(surplusCells(row, layout));
    }
    if (!isPlain) problems.push(...invisibleCharacters(token, line));
    sentence.tokens.push(isPlain ? token.text : token.text.normalize());
    sentence.tokenEdges.push(line.from + token.from, line.from + token.to);
    for (let column = 0; column < labels.length; column++) sentence.labels[column]!.push(labels[column]!);
    mayEnd = layout.header !== undefined && cells.at(-1)!.text.includes("EndOfSentence");
  }

  for (const { line, rows } of rowsIn(text, layout)) {
    const marker = asideOn(line, rows[0]!.cells, layout);
    if (!marker) rows.forEach(addToken);
    if (typeof marker === "object") items.push(marker);
    if (marker === "nothing") comments += Number(line.text.startsWith("#"));
    else if (marker || layout.arrangement !== "rows") sentence = undefined;
  }
  const isSentence = (item: SentenceRows): boolean => item.damaged.length < item.tokens.length;
  const kept = items.filter((item) => "documentId" in item || isSentence(item));
  return { text, items: kept, problems, comments, evidence: evidenceIn(kept, layout) };
}

/** Gives a column's value on each row where it changes. An empty cell repeats the one above. */
function watchColumn(column: number | undefined): (cells: readonly Cell[]) => string | undefined {
  let current: string | undefined;
  return (cells) => {
    const value = column === undefined ? undefined : cells[column]?.text;
    return value && value !== current ? (current = value) : undefined;
  };
}

/** What a line means that holds no token: a marker, a comment, the header and its titles, or an empty row. */
export function asideOn({ text }: Line, cells: readonly Cell[], layout: Layout): Marker | undefined {
  const marker = markerOn(text);
  if (marker) return marker;
  if (cells[0]?.text === "" && cells.every((cell) => cell.text === "")) {
    return layout.sentenceColumn === undefined ? "sentence end" : "nothing";
  }
  if (isComment(text, cells, layout)) return documentStartIn(text) ?? "nothing";
  const isContraction =
    layout.tokenColumn === 1 && /^\d+[-.][1-9]\d*$/.test(cells[0]?.text ?? "") && layout.sentenceColumn !== 0;
  return isContraction || isHeader(cells, layout) || layout.titles.includes(text) ? "nothing" : undefined;
}

export function isHeader(cells: readonly Cell[], { header }: Layout): boolean {
  return !!header?.every((name, column) => cells[column]?.text === name);
}

function isComment(line: string, cells: readonly Cell[], layout: Layout): boolean {
  const first = cells[0]?.text ?? "";
  if (!first.startsWith("#")) return false;
  if (/^#\s*[\w.:-]+ = /.test(line)) return true;
  // A spreadsheet leaves #N/A or #REF! where an index was.
  if (layout.tokenColumn > 0) return !/^#[A-Z][A-Z0/]+[!?]?$/.test(first) || cells.length !== layout.width;
  if (layout.labelColumns.length === 0) return cells.length !== layout.width || line.startsWith("# ");
  if (layout.separator === "tab" && line.includes("\t")) return cells.length < layout.width;
  return first.includes(" ") || !isLabelled(cells, layout);
}

/** A token whose label is wrong or missing keeps its place in the sentence. Other text is no token at all. */
function isHalfTyped(token: Cell, cells: readonly Cell[], layout: Layout): boolean {
  if (layout.arrangement === "lists" && token.text.includes(" ")) return false;
  return cells.length === layout.width || (cells.length < layout.width && !token.text.includes(" "));
}

function evidenceIn(items: Block["items"], { notation, style }: Layout): SchemeEvidence {
  const evidence = new SchemeEvidence();
  for (const item of items) {
    if ("documentId" in item || notation.name !== "tags") continue;
    let before;
    for (const label of item.labels[0] ?? []) {
      const tag = tagsIn(label, style)?.[0];
      if (tag) evidence.observe(before, tag);
      before = tag;
    }
  }
  return evidence;
}
