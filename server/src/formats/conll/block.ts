import { SchemeEvidence } from "../../corpus/schemes";
import type { Layout } from "./layout";
import type { LineReader, TokenRow } from "./line";
import type { BlockProblem } from "./rowProblems";
import { tagsIn } from "./tagStyle";

/** The lines between two blank ones. Offsets count from its start, so it stays valid wherever edits move it. */
export interface Block {
  readonly text: string;
  readonly items: readonly (SentenceRows | DocumentStart)[];
  readonly problems: readonly BlockProblem[];
  readonly evidence: SchemeEvidence;
  readonly comments: number;
  /** Its first line is a word in small letters. */
  readonly startsSmall: boolean;
}

export interface DocumentStart {
  readonly documentId: string | undefined;
}

export interface SentenceRows {
  /** The whole block. */
  readonly text: string;
  readonly tokens: readonly string[];
  /** Where each token starts and ends, in turn. */
  readonly tokenEdges: Int32Array;
  /** By token, then by label column. A label that is missing or malformed is empty. */
  readonly tokenLabels: readonly (readonly string[])[];
  /** The tokens that have such a label. */
  readonly damaged: readonly number[];
}

/** By label column, then by token. */
export function labelsOf({ tokenLabels }: SentenceRows): string[][] {
  return tokenLabels[0]!.map((_, column) => tokenLabels.map((labels) => labels[column]!));
}

/** Its lists are of exact size, since a third of a large file's cost is the collector's moving of what is kept. */
export function parseBlock(text: string, lines: LineReader): Block {
  const items: (SentenceRows | DocumentStart)[] = [];
  const problems: BlockProblem[] = [];
  let rows: TokenRow[] = [];
  let documentId: string | undefined;
  let sentenceId: string | undefined;
  let comments = 0;
  const endSentence = (): void => {
    if (rows.some(({ isSound }) => isSound)) items.push(sentenceOf(text, rows));
    rows = [];
  };

  for (let next = 0; next < text.length;) {
    const line = lines.read(text, next, problems);
    for (const row of line.rows) {
      // An empty cell in a column of ids repeats the one above.
      const isNewDocument = row.documentId && row.documentId !== documentId;
      const isNewSentence = row.sentenceId && row.sentenceId !== sentenceId;
      const hasEnded = rows.at(-1)?.mayEndSentence && !row.labels.some((label) => label.startsWith("I-"));
      if (isNewDocument || isNewSentence || hasEnded) endSentence();
      if (isNewDocument) items.push({ documentId: (documentId = row.documentId) });
      if (isNewSentence) sentenceId = row.sentenceId;
      rows.push(row);
    }
    if (line.marker === "nothing") comments += Number(text[next] === "#");
    else if (line.marker || lines.layout.arrangement !== "rows") endSentence();
    if (typeof line.marker === "object") items.push(line.marker);
    next = line.next;
  }
  endSentence();
  const [first] = items;
  const startsSmall = comments === 0 && first !== undefined && "tokens" in first && /^\p{Ll}+$/u.test(first.tokens[0]!);
  return { text, items: items.slice(), problems, comments, startsSmall, evidence: evidenceIn(items, lines.layout) };
}

function sentenceOf(text: string, rows: readonly TokenRow[]): SentenceRows {
  const tokenEdges = new Int32Array(2 * rows.length);
  const damaged: number[] = [];
  rows.forEach(({ from, to, isSound }, index) => {
    tokenEdges[2 * index] = from;
    tokenEdges[2 * index + 1] = to;
    if (!isSound) damaged.push(index);
  });
  const [tokens, tokenLabels] = [rows.map(({ token }) => token), rows.map(({ labels }) => labels)];
  return { text, tokens, tokenEdges, tokenLabels, damaged };
}

function evidenceIn(items: Block["items"], { notation, style }: Layout): SchemeEvidence {
  const evidence = new SchemeEvidence();
  for (const item of items) {
    if ("documentId" in item || notation.name !== "tags") continue;
    let before;
    for (const labels of item.tokenLabels) {
      const tag = labels[0] === "O" ? undefined : tagsIn(labels[0] ?? "", style)?.[0];
      if (tag) evidence.observe(before, tag);
      before = tag;
    }
  }
  return evidence;
}
