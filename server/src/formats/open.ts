import type { AnnotatedFile, FormatName, Problem, ReadOptions } from "./annotatedFile";
import { isTable, readBareText, readTable } from "./bareText";
import { readBrat } from "./brat/read";
import { readOffsetRows } from "./bsnlp/offsetRows";
import { readBsnlp } from "./bsnlp/read";
import { readOnlyFile } from "./changes";
import { readColumns } from "./conll/read";
import { misfitIn } from "./encoding";
import { extensionOf, stemOf } from "./fileNames";
import { remembering, type FileSource, type SourceText } from "./files";
import { readJson } from "./jsonl/read";
import { labelProblems } from "./labelProblems";
import { Refusal, refuseLongLines } from "./limits";
import { PiecedText } from "./piecedText";
import { readPubTator } from "./pubtator/read";
import { unreadLabelsIn } from "./unknownFormat";
import { isWebAnno, readWebAnno } from "./webanno/read";
import { recognise, type Recognised } from "./recognise";

export interface OpenOptions extends ReadOptions {
  /**
   * The last reading of this file. A column or JSON file stays one, and takes over the sentences that did not change. Their
   * ranges then follow the new text, so plan no more edits on the old reading.
   */
  readonly previous?: AnnotatedFile;
}

/** The code of the one problem in a file that could not be read at all. */
export const UNREADABLE = "unreadable";

const NO_TEXT: SourceText = { text: "", encoding: "utf8", bom: false };

/** Reads a file, or the pair that it is half of. Undefined for an ordinary file. No content makes it throw. */
export function openAnnotated(path: string, source: FileSource, options: OpenOptions = {}): AnnotatedFile | undefined {
  const files = remembering(source);
  const format = options.format ?? keptFormat(options.previous);
  const recognised = recognise(path, files, { ...options, format });
  if (!recognised) return undefined;
  const refuse = (at: string, refusal: Refusal): AnnotatedFile => ({
    ...unreadable(recognised.format, at, refusal),
    textPath: recognised.textPath ?? path,
    annotationPath: recognised.annotationPath ?? path,
  });
  for (const half of [recognised.textPath, recognised.annotationPath]) {
    const content = half === undefined ? undefined : files.read(half);
    const misfit = content?.lossy ? misfitIn(content) : undefined;
    if (misfit) return refuse(half!, new Refusal(misfit.message, misfit.offset));
  }
  try {
    const file = read(recognised, files, options);
    const isOpenTagset = file.declaredTypes.size === 0 && options.types !== undefined;
    const typed = isOpenTagset ? { ...file, declaredTypes: new Map(options.types.map((type) => [type, {}])) } : file;
    return { ...typed, problems: [...file.problems, ...labelProblems(typed, options.previous)] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return refuse(recognised.annotationPath ?? path, error);
  }
}

/** A half-typed line must not turn a file into an ordinary one. */
function keptFormat(previous: AnnotatedFile | undefined): FormatName | undefined {
  return previous?.format === "conll" || previous?.format === "jsonl" ? previous.format : undefined;
}

export function unreadable(format: FormatName, path: string, { message, offset }: Refusal): AnnotatedFile {
  const range = { from: offset, to: offset };
  const problem: Problem = { path, range, severity: "error", code: UNREADABLE, message, fixes: [] };
  return { ...readOnlyFile(format, path, [], message), problems: [problem], assumed: "not read" };
}

function read(
  { format, textPath, annotationPath }: Recognised,
  files: FileSource,
  options: OpenOptions,
): AnnotatedFile {
  if (textPath === undefined) {
    throw new Refusal(
      format === "brat"
        ? `Its text, ${stemOf(annotationPath!)}.txt, is missing. Put it in the same folder.`
        : "No raw text has this list's id. Put it under raw/, beside annotated/, in the same topic and language.",
    );
  }
  const prose = files.read(textPath)!;
  const annotations = annotationPath === undefined ? NO_TEXT : files.read(annotationPath)!;
  const pair = { textPath, annotationPath: annotationPath ?? textPath, prose, annotations };
  const annotationText = annotations.pieced ?? PiecedText.of(annotations.text);
  if (format !== "text" && format !== "jsonl") refuseLongLines(annotationText);
  switch (format) {
    case "conll":
      return isWebAnno(annotationText.slice(0, 100))
        ? readWebAnno(textPath, prose.text, options.columns?.(textPath))
        : readTaggedColumns(textPath, annotationText, options);
    case "pubtator":
      return readPubTator(textPath, prose.text);
    case "jsonl":
      return readJson(textPath, prose.text, options, options.previous);
    case "brat":
      return readBrat(pair, files);
    case "bsnlp":
      return extensionOf(pair.annotationPath) === ".tsv" ? readOffsetRows(pair) : readBsnlp(pair);
    case "text":
      return (!options.format && isTable(textPath, prose.text) ? readTable : readBareText)(textPath, prose.text);
  }
}

/** Tokens without tags are a corpus without entities, unless the file seems to hold labels of another kind. */
function readTaggedColumns(path: string, text: PiecedText, options: OpenOptions): AnnotatedFile {
  const file = readColumns(path, text, options, options.previous);
  const hasTags = file.conventions.layout.labelColumns.length > 0;
  const unread = hasTags || options.plainText ? undefined : unreadLabelsIn(text.toString());
  if (unread) throw new Refusal(unread.message, unread.offset);
  return file;
}

export function isRefused({ problems }: AnnotatedFile): boolean {
  return problems.some(({ code }) => code === UNREADABLE);
}
