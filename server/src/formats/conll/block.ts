import type { TextRange } from "../../corpus/document";
import { SchemeEvidence } from "../../corpus/schemes";
import type { Problem } from "../annotatedFile";
import { isBlank, linesOf, type Line } from "../text";
import { counted, quote } from "../wording";
import type { Cell } from "./cells";
import type { Layout } from "./layout";
import { cellsOf, isLabelled, labelOf, labelRange, shift, tokenCell } from "./rows";
import { isDocumentStart } from "./sample";
import { tagsIn } from "./tags";
import { unescapeWebAnno } from "./webanno";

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

export interface BlockProblem extends Pick<Problem, "range" | "severity" | "code" | "message" | "skipped"> {
  /** Texts to put in place of `range`. */
  readonly repairs: readonly { readonly title: string; readonly newText: string }[];
}

const DOCUMENT_COMMENT = /^#\s*(?:newdoc\b(?:\s+id\s*=(.*))?|(?:\w+:)?doc(?:ument)?_id\s*=(.*)|begin document\b(.*))/;
const INVISIBLE = /[\u00AD\u200B\u2060\uFEFF]|(?!\t)\p{Cc}/gu;

export function parseBlock(text: string, layout: Layout): Block {
  const items: (SentenceRows | DocumentStart)[] = [];
  const problems: BlockProblem[] = [];
  const isPlain = !/[^\t\n\r -~\u00A0-\u00AC\u00AE-\u02FF]/.test(text);
  let rows: SentenceRows | undefined;
  let mayEnd = false;
  let sentenceName: string | undefined;
  let comments = 0;

  for (const line of linesOf(text)) {
    if (isBlank(line.text)) continue;
    const cells = cellsOf(line.text, layout);
    if (isDocumentStart(line.text) || holdsNoToken(line.text, cells, layout)) {
      const start = documentStartOn(line.text);
      if (start) items.push(start);
      if (start) rows = undefined;
      else if (line.text.startsWith("#")) comments++;
      continue;
    }

    const token = tokenCell(cells, layout);
    const isSound = isLabelled(cells, layout);
    if (!token?.text || (!isSound && !isHalfTyped(token, cells, layout))) {
      problems.push(strayLine(line, cells, layout));
      continue;
    }
    const labels = layout.labelColumns.map((column) => (cells[column] ? labelOf(cells[column], layout) : ""));
    const name = (layout.sentenceColumn !== undefined && cells[layout.sentenceColumn]?.text) || sentenceName;
    if (name !== sentenceName) [rows, sentenceName] = [undefined, name];
    if (!rows || (mayEnd && !labels.some((label) => label.startsWith("I-")))) {
      items.push((rows = { text, tokens: [], tokenEdges: [], labels: labels.map(() => []), damaged: [] }));
    }
    if (!isSound) {
      problems.push(badLabel(line, cells, layout));
      rows.damaged.push(rows.tokens.length);
    } else if (cells.length > layout.width && layout.notation.name === "tags" && labels.length > 0) {
      problems.push(surplusCells(line, cells, layout));
    }
    if (!isPlain) problems.push(...invisibleCharacters(token, line));
    const word = layout.notation.name === "WebAnno labels" ? unescapeWebAnno(token.text) : token.text;
    rows.tokens.push(isPlain ? word : word.normalize());
    rows.tokenEdges.push(line.from + token.from, line.from + token.to);
    for (let column = 0; column < labels.length; column++) {
      const label = labels[column]!;
      rows.labels[column]!.push(isSound || layout.notation.accepts(label, layout.style) ? label : "");
    }
    mayEnd = layout.header !== undefined && cells.at(-1)!.text.includes("EndOfSentence");
  }
  const isSentence = (item: SentenceRows): boolean => item.damaged.length < item.tokens.length;
  const kept = items.filter((item) => "documentId" in item || isSentence(item));
  return { text, items: kept, problems, comments, evidence: evidenceIn(kept, layout) };
}

function documentStartOn(line: string): DocumentStart | undefined {
  if (isDocumentStart(line)) return { documentId: undefined };
  const match = DOCUMENT_COMMENT.exec(line);
  return match ? { documentId: (match[1] ?? match[2] ?? match[3])?.trim() || undefined } : undefined;
}

/** Comments, the header row, and CoNLL-U's lines for contractions and empty nodes. */
function holdsNoToken(line: string, cells: readonly Cell[], layout: Layout): boolean {
  const first = cells[0]?.text ?? "";
  if (first.startsWith("#")) {
    if (/^#\s*[\w.:-]+ = /.test(line)) return true;
    // A spreadsheet leaves #N/A or #REF! where an index was.
    if (layout.tokenColumn > 0) return !/^#[A-Z][A-Z0/]+[!?]?$/.test(first) || cells.length !== layout.width;
    if (layout.labelColumns.length === 0) return cells.length !== layout.width || line.startsWith("# ");
    if (layout.separator === "tab" && line.includes("\t")) return cells.length < layout.width;
    return first.includes(" ") || cells[layout.tokenColumn]!.text.includes(" ") || !isLabelled(cells, layout);
  }
  if (layout.header?.every((name, column) => cells[column]?.text === name)) return true;
  if (layout.notation.name === "WebAnno labels") return first.includes(".");
  return layout.tokenColumn === 1 && /^\d+[-.][1-9]\d*$/.test(first);
}

/** A token whose label is wrong or missing keeps its place in the sentence. Other text is no token at all. */
function isHalfTyped(token: Cell, cells: readonly Cell[], layout: Layout): boolean {
  return cells.length === layout.width || (cells.length < layout.width && !token.text.includes(" "));
}

function strayLine(line: Line, cells: readonly Cell[], layout: Layout): BlockProblem {
  const message =
    cells.length === layout.width
      ? "This line has no token."
      : `This line has ${counted(cells.length, "column")} where the others have ${layout.width}.`;
  const repairs = [{ title: "Delete the line", newText: "" }];
  const range = { from: line.from, to: line.next };
  return { range, severity: "error", code: "malformed-line", message, skipped: true, repairs };
}

function surplusCells(line: Line, cells: readonly Cell[], { width }: Layout): BlockProblem {
  const range = shift({ from: cells[width - 1]!.to, to: cells.at(-1)!.to }, line.from);
  const message = `This line has ${cells.length} columns where the others have ${width}. The rest of it is not read.`;
  return { range, severity: "warning", code: "extra-column", message, repairs: [] };
}

function badLabel(line: Line, cells: readonly Cell[], layout: Layout): BlockProblem {
  const common = { severity: "error", skipped: true } as const;
  const index = layout.labelColumns.findIndex((column) => !isLabelled(cells, { ...layout, labelColumns: [column] }));
  const cell = cells[layout.labelColumns[index]!];
  const blank = layout.blanks[index] || "O";
  if (!cell) {
    const separator = layout.separator === "tab" ? "\t" : " ";
    const missing = layout.blanks.slice(index).map((label) => separator + label);
    const canAdd = cells.length === layout.labelColumns[index] && layout.attribute === undefined;
    const repairs = canAdd ? [{ title: `Add ${blank}`, newText: line.text.trimEnd() + missing.join("") }] : [];
    const message = `This line has no tag in column ${layout.labelColumns[index]! + 1}.`;
    return { ...common, range: { from: line.from, to: line.to }, code: "missing-tag", message, repairs };
  }
  const label = labelOf(cell, layout);
  const guesses = respellings(label).filter((guess) => layout.notation.accepts(guess, layout.style));
  const example = layout.notation.name === "tags" ? "O, B-LOC or I-LOC" : "*, (LOC* or *)";
  return {
    ...common,
    range: shift(labelRange(cell, layout), line.from),
    code: "malformed-tag",
    message: `${quote(label)} is not a tag such as ${example}, so the token is read as outside any entity.`,
    repairs: [...guesses, blank].map((newText) => ({ title: `Change to ${newText}`, newText })),
  };
}

function respellings(label: string): string[] {
  const slip = /^([bimelsu])[-_–—: ]+([^-_–—: ].*)$/i.exec(label);
  if (slip) return [`${slip[1]!.toUpperCase()}-${slip[2]!.replace(/\s+/g, "_")}`];
  return /^\p{L}{2,}$/u.test(label) ? [`B-${label}`, `I-${label}`] : [];
}

function invisibleCharacters(token: Cell, line: Line): BlockProblem[] {
  const visible = token.text.replace(INVISIBLE, "");
  if (visible === token.text || visible === "") return [];
  const range: TextRange = shift(token, line.from);
  const message = `${quote(token.text)} has an invisible character, so it differs from ${quote(visible)}.`;
  const repairs = [{ title: "Remove the invisible character", newText: visible }];
  return [{ range, severity: "warning", code: "invisible-character", message, repairs }];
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
