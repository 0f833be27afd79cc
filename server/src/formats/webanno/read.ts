import { basename } from "node:path";
import type { TextRange } from "../../corpus/document";
import type { AnnotatedFile, ColumnOverrides, Problem } from "../annotatedFile";
import { sameText } from "../brat/offsets";
import { readOnlyFile } from "../changes";
import { splitCells, type Cell } from "../conll/cells";
import { markerOn } from "../conll/markers";
import { refuseDeepNesting } from "../limits";
import { markProse, placedInFile, type Excerpt, type Mark } from "../prose";
import { isBlank, linesOf, rangeOfLine, type Line } from "../text";
import { typeColumnsIn, type TypeColumn } from "./layers";

/** A token, or a part of one (`1-2.1`). */
interface Row {
  readonly line: Line;
  readonly cells: readonly Cell[];
  /** In the prose. */
  readonly range: TextRange;
}

export function isWebAnno(text: string): boolean {
  return /^"?#FORMAT=WebAnno TSV 3/im.test(text.slice(0, 100));
}

/** WebAnno TSV 3: `ORG[1]|LOC[2]`, where a number ties the rows of one entity together. */
export function readWebAnno(path: string, text: string, overrides?: ColumnOverrides): AnnotatedFile {
  const { rows, comments, malformed, misplaced, prose, words, sentenceOffsets, excerpts } = parseRows(text);
  const isUsed = (column: number, blank: RegExp): boolean =>
    rows.some(({ cells }) => !blank.test(cells[column]?.text ?? "_"));
  const layers = typeColumnsIn(comments, (column) => isUsed(column, /^(?:_|(?:\*(?:\[\d+\])?\|?)+)$/));
  const used = layers.filter(({ column }) => isUsed(column, /^_$/));
  const ofEntities = used.filter(({ layer }) => /entit|^NER?$/i.test(layer));
  const stated = overrides?.tags?.map((column) => ({ column: column - 1, layer: "ENTITY", isCustom: true }));
  const chosen = stated ?? (ofEntities.length > 0 ? ofEntities : used);

  const problems = malformed.map((line) =>
    problemAt(path, line, "malformed-line", 'This is not a row such as "1-1<tab>0-4<tab>Oslo<tab>LOC".'),
  );
  for (const { line, isPart } of misplaced) {
    const message = `These offsets do not fit the row's text${isPart ? ", so it is left out" : ""}. Mend them, or export the file again.`;
    problems.push({ ...problemAt(path, line, "offset-mismatch", message), skipped: isPart });
  }
  for (const { column, layer } of stated ? [] : used.filter((one) => !chosen.includes(one))) {
    const message = `The layer ${layer} in column ${column + 1} is not read. To read it, name it under "columns" in nestling.json.`;
    problems.push({ path, range: { from: 0, to: 0 }, severity: "error", code: "unread-labels", message, fixes: [] });
  }
  const marks = chosen
    .flatMap((layer) => marksIn(rows, layer))
    .filter(({ type, line }) => {
      if (!type)
        problems.push(problemAt(path, line, "missing-tag", "An entity on this row has no value, so it is left out."));
      return type;
    });
  refuseDeepNesting(marks.map(({ fragments: [range] }) => ({ start: range!.from, end: range!.to })));
  const marked = markProse(prose, marks, words, sentenceOffsets);
  const document = { id: basename(path), sentences: placedInFile(marked.sentences, excerpts), prose };
  return {
    ...readOnlyFile("conll", path, [document], "Nestling reads WebAnno labels but does not write them."),
    problems,
    isVertical: true,
    assumed: `WebAnno labels in column ${chosen.map(({ column }) => column + 1).join(", ") || "none"}`,
    annotationRanges: (at, entity) => marked.marksOf(at.sentenceIndex, entity).map(({ line }) => rangeOfLine(line)),
    extras: () => ({ "columns of other layers": Math.max(0, (rows[0]?.cells.length ?? 0) - 3 - chosen.length) }),
  };
}

function problemAt(path: string, line: Line, code: string, message: string): Problem {
  return { path, range: rangeOfLine(line), severity: "error", code, message, fixes: [], skipped: true };
}

interface ParsedRows {
  rows: Row[];
  comments: string[];
  malformed: Line[];
  misplaced: { line: Line; isPart: boolean }[];
  /** The tokens, with a space where their offsets leave a gap and a line for each sentence. */
  prose: string;
  words: TextRange[];
  sentenceOffsets: number[];
  excerpts: Excerpt[];
}

function parseRows(text: string): ParsedRows {
  const parsed: ParsedRows = {
    rows: [],
    comments: [],
    malformed: [],
    misplaced: [],
    prose: "",
    words: [],
    sentenceOffsets: [],
    excerpts: [],
  };
  let last = { sentence: "", begin: 0, end: 0 };
  for (const line of linesOf(text)) {
    const cells = splitCells(line.text, "tab", { isQuoted: true });
    const [, sentence, part, ...offsets] =
      /^(\d+)-\d+(\.\d+)?\t(\d+)-(\d+)$/.exec(`${cells[0]!.text}\t${cells[1]?.text}`) ?? [];
    const [begin = 0, end = 0] = offsets.map(Number);
    const word = parsed.words.at(-1);
    if (sentence === undefined || !cells[2] || (part && !word)) {
      if (cells[0]!.text.startsWith("#")) parsed.comments.push(cells[0]!.text);
      else if (!isBlank(cells.map((cell) => cell.text).join("")) && !markerOn(line.text)) parsed.malformed.push(line);
    } else if (part) {
      const within = (offset: number): number =>
        Math.max(word!.from, Math.min(word!.to, word!.from + offset - last.begin));
      const range = { from: within(begin), to: within(end) };
      if (sameText(parsed.prose.slice(range.from, range.to), unescape(cells[2].text)))
        parsed.rows.push({ line, cells, range });
      else parsed.misplaced.push({ line, isPart: true });
    } else {
      if (word) parsed.prose += sentence !== last.sentence ? "\n" : begin === last.end ? "" : " ";
      const from = parsed.prose.length;
      if (sentence !== last.sentence) parsed.sentenceOffsets.push(from);
      const token = unescape(cells[2].text);
      if (token.length !== end - begin && [...token].length !== end - begin)
        parsed.misplaced.push({ line, isPart: false });
      parsed.prose += token;
      const range = { from, to: parsed.prose.length };
      parsed.words.push(range);
      parsed.excerpts.push({ inProse: from, inFile: line.from + cells[2].from });
      parsed.rows.push({ line, cells, range });
      last = { sentence, begin, end };
    }
  }
  return parsed;
}

function marksIn(rows: readonly Row[], { column, layer, isCustom }: TypeColumn): (Mark & { line: Line })[] {
  const marks = new Map<unknown, Mark & { line: Line }>();
  for (const { line, cells, range } of rows) {
    const label = cells[column]?.text ?? "_";
    for (const part of label === "_" || label === "" ? [] : label.split(/(?<!\\)\|/)) {
      const number = /(?<!\\)\[\d+\]$/.exec(part);
      const value = part.slice(0, number?.index);
      const type = value !== "*" ? unescape(value) : isCustom ? layer : "";
      const begun = marks.get(number?.[0]) ?? { type, line, fragments: [range] };
      const { from, to } = begun.fragments[0]!;
      marks.set(number?.[0] ?? {}, {
        ...begun,
        fragments: [{ from: Math.min(from, range.from), to: Math.max(to, range.to) }],
      });
    }
  }
  return [...marks.values()];
}

function unescape(text: string): string {
  return text.replace(/\\(.)/g, "$1");
}
