import { sentencesOf } from "../../corpus/document";
import type { AnnotatedFile } from "../annotatedFile";
import type { Losses } from "../convert/output";
import { applyEdits } from "../text";
import type { Cell } from "./cells";
import type { Layout } from "./layout";
import { isDocumentStart } from "./markers";
import { isColumnFile, type ColumnFile } from "./read";
import { asideOn } from "./line";
import { relabel, rowsIn } from "./rows";
import { tagAll, writableToken, type ColumnStyle } from "./write";

/** Whether these are column files that hold more than tokens and tags, all in the same columns. */
export function haveColumnsToKeep(files: readonly AnnotatedFile[]): files is readonly ColumnFile[] {
  if (!files.every(isColumnFile)) return false;
  const shapes = files.map(({ conventions: { layout } }) =>
    JSON.stringify([
      layout.separator,
      layout.width,
      layout.tokenColumn,
      layout.labelColumns,
      layout.attribute,
      layout.header,
    ]),
  );
  return new Set(shapes).size === 1 && files.some((file) => Object.values(file.extras!()).some((count) => count > 0));
}

/** The files one after another with new tags. Their other columns, comments, markers and header stay. */
export function retagColumns(files: readonly ColumnFile[], style: ColumnStyle, losses: Losses): string {
  const { layout } = files[0]!.conventions;
  const sentences = files.flatMap((file) => sentencesOf(file.documents));
  // In CoNLL-U a pipe parts the attributes, so a comma joins the tags.
  const tagging = keepsAttribute(layout)
    ? tagAll(sentences, { ...style, layers: "pipes" }, losses, ",")
    : tagAll(sentences, style, losses);
  const header = layout.header ? [joined(withNames(layout.header, tagging.depth, layout), layout)] : [];
  const lines = files.flatMap((file) => [
    ...(files.length > 1 && !marksDocuments(file) ? documentStart(tagging.depth, layout) : []),
    ...linesOf(file, tagging, losses),
  ]);
  return [...header, ...lines].map((line) => `${line}\n`).join("");
}

function linesOf(file: ColumnFile, { labels, depth }: ReturnType<typeof tagAll>, losses: Losses): string[] {
  const { layout } = file.conventions;
  const tokensByEnd = new Map<number, { isFirst: boolean; tags: string[] }>();
  for (const sentence of sentencesOf(file.documents)) {
    sentence.tokenRanges.forEach(({ to }, index) =>
      tokensByEnd.set(to, { isFirst: index === 0, tags: labels.get(sentence)!.map((column) => column[index]!) }),
    );
  }
  const lines: string[] = [];
  let [done, isInSentence] = [0, false];
  const endSentence = (): void => {
    if (lines.length > 0 && lines.at(-1) !== "") lines.push("");
    isInSentence = false;
  };
  for (const { line, rows } of rowsIn(file.text.toString(), layout)) {
    const followsBlankLine = line.from > done;
    if (followsBlankLine && layout.sentenceColumn === undefined) endSentence();
    done = line.next;
    if (asideOn(line, rows[0]!.cells, layout)) {
      lines.push(...keptAside(line.text, rows[0]!.cells, depth, layout));
      continue;
    }
    for (const row of rows) {
      const token = tokensByEnd.get(row.line.from + (row.cells[layout.tokenColumn]?.to ?? NaN));
      if (!token) continue;
      if (token.isFirst && isInSentence) endSentence();
      const cells = row.cells.map(({ text }, column) =>
        column === layout.tokenColumn ? writableToken(text, losses) : text.replace(/[\t\r\n]/g, " "),
      );
      lines.push(joined(withTags(cells, token.tags, layout), layout));
      isInSentence = true;
    }
  }
  endSentence();
  return lines;
}

/** Comments and markers stay as they are. Lines with a cell for each column get the new number of them. */
function keptAside(line: string, cells: readonly Cell[], depth: number, layout: Layout): string[] {
  const [, declaration, names] = /^(#\s*global\.columns\s*=)(.*)/.exec(line) ?? [];
  if (declaration) return [[declaration, ...withNames(names!.trim().split(/\s+/), depth, layout)].join(" ")];
  if (/^\s*[#<]/.test(line)) return [line.replace(/(?<=>)[\s,;]+$/, "")];
  const isContraction = /^\d+[-.]\d/.test(line);
  if (!isContraction && !isDocumentStart(line)) return [];
  if (cells.length !== layout.width || keepsAttribute(layout)) return [line];
  const tags = new Array<string>(depth).fill(isContraction ? "_" : "O");
  return [
    joined(
      withTags(
        cells.map(({ text }) => text),
        tags,
        layout,
      ),
      layout,
    ),
  ];
}

function marksDocuments({ blocks }: ColumnFile): boolean {
  return "documentId" in (blocks.flatMap(({ block }) => block.items)[0] ?? {});
}

function documentStart(depth: number, layout: Layout): string[] {
  if (layout.tokenColumn > 0) return ["# newdoc"];
  const cells = new Array<string>(layout.width).fill("_").with(0, "-DOCSTART-");
  return [joined(withTags(cells, new Array<string>(depth).fill("O"), layout), layout), ""];
}

function joined(cells: readonly string[], { separator }: Layout): string {
  return cells.join(separator === "space" ? " " : "\t");
}

function keepsAttribute({ attribute, notation }: Layout): boolean {
  return attribute !== undefined && notation.name === "tags";
}

function withNames(names: readonly string[], depth: number, layout: Layout): readonly string[] {
  const present = layout.attribute === undefined ? layout.labelColumns.map((column) => names[column]) : [];
  const ofLayers = Array.from({ length: depth }, (_, layer) => present[layer] ?? `NER:LAYER${layer + 1}`);
  return keepsAttribute(layout) ? names : withTags(names, ofLayers, layout);
}

/** The tags take the places of the old ones. Where those say more than tags do, or there are none, they go last. */
function withTags(cells: readonly string[], tags: readonly string[], layout: Layout): string[] {
  const { labelColumns, attribute, width, blanks } = layout;
  const filled = Array.from({ length: Math.max(width, cells.length) }, (_, column) => cells[column] ?? "");
  if (keepsAttribute(layout)) {
    const text = filled[labelColumns[0]!]!;
    const edit = relabel({ text, from: 0, to: text.length }, tags[0] === "O" ? blanks[0]! : tags[0]!, layout);
    return filled.with(labelColumns[0]!, applyEdits(text, [edit]));
  }
  if (labelColumns.length === 0 || attribute !== undefined) return [...filled, ...tags];
  return filled.flatMap((cell, column) => {
    const layer = labelColumns.indexOf(column);
    return layer < 0 ? cell : tags.slice(layer, layer === labelColumns.length - 1 ? undefined : layer + 1);
  });
}
