import { dirname } from "node:path";
import { shareOf } from "../base/collections";
import type { FormatName, ReadOptions } from "./annotatedFile";
import { findById, mirrorFolder, sideOf } from "./bsnlp/folders";
import { rawHeaderOf } from "./bsnlp/read";
import { idOf, parseList } from "./bsnlp/rows";
import { detectLayout } from "./conll/layout";
import { existingFile, extensionOf, stemOf } from "./fileNames";
import type { FileSource } from "./files";
import { startsLikeJson } from "./jsonl/entries";
import { jsonContentOf } from "./jsonl/read";
import { PiecedText } from "./piecedText";
import { isPubTator } from "./pubtator/read";
import { isNoCorpus } from "./unknownFormat";
import { isWebAnno } from "./webanno/read";

/** A file's format and the other half of its pair. A path is undefined where that half is missing. */
export interface Recognised {
  readonly format: FormatName;
  readonly textPath: string | undefined;
  readonly annotationPath: string | undefined;
}

const COLUMN_EXTENSION = /(?:[._]conll(?:up?|\d*)|\.iob[12]?|\.bio(?:es)?|\.bilou|\.bmes)$/i;
const HEAD_LENGTH = 20_000;

/** What a file is, by its content and its neighbours, without reading its labels. Undefined for an ordinary file. */
export function recognise(path: string, files: FileSource, options: ReadOptions = {}): Recognised | undefined {
  const text = files.read(path)?.text;
  if (text === undefined) return undefined;
  const single = (format: FormatName): Recognised => ({ format, textPath: path, annotationPath: path });
  switch (options.format) {
    case "brat":
      return bratPair(path, files);
    case "bsnlp":
      return bsnlpPair(path, text, files);
    case undefined:
      break;
    default:
      return single(options.format);
  }
  if (COLUMN_EXTENSION.test(path) || options.columns?.(path)) return single("conll");
  const pair = bratPair(path, files) ?? bsnlpPair(path, text, files);
  if (pair) return pair;
  const json = jsonContentOf(text);
  if (json === "labels" || (json && options.plainText)) return single("jsonl");
  if (json || (startsLikeJson(text) && /^\.(?:nd)?json/.test(extensionOf(path)))) return undefined;
  if (isPubTator(text)) return single("pubtator");
  if (isWebAnno(text) || (!isNoCorpus(path) && detectLayout(PiecedText.of(text)).isConvincing)) return single("conll");
  return options.plainText && !text.includes("\0") ? single("text") : undefined;
}

function bratPair(path: string, files: FileSource): Recognised | undefined {
  const existing = (extension: string): string | undefined =>
    existingFile(files, dirname(path), stemOf(path), extension);
  if (extensionOf(path) === ".ann") return { format: "brat", textPath: existing(".txt"), annotationPath: path };
  const annotationPath = extensionOf(path) === ".txt" ? existing(".ann") : undefined;
  return annotationPath ? { format: "brat", textPath: path, annotationPath } : undefined;
}

function bsnlpPair(path: string, text: string, files: FileSource): Recognised | undefined {
  const extension = extensionOf(path);
  if (![".txt", ".out", ".tsv"].includes(extension)) return undefined;
  const side = sideOf(path);
  const stem = stemOf(path);
  const folderUnder = (sibling: string): string | undefined => side && mirrorFolder(side, sibling, files);
  const existing = (folder: string | undefined, ending: string): string | undefined =>
    folder === undefined ? undefined : existingFile(files, folder, stem, ending);
  const partnerIn = (folder: string | undefined, names: string[]): string | undefined =>
    folder === undefined ? undefined : findById(folder, idOf(text), names, files);
  const found = (textPath: string | undefined, annotationPath: string | undefined): Recognised => ({
    format: "bsnlp",
    textPath,
    annotationPath,
  });
  const hasOffsetRows = (tsv: string | undefined): boolean =>
    tsv !== undefined && /^\s*(?:$|\d+\t\d+\t)/.test(files.read(tsv)!.text);

  if (extension === ".tsv") {
    const raw = side?.name === "ner" && hasOffsetRows(path) ? existing(folderUnder("raw"), ".txt") : undefined;
    return raw ? found(raw, path) : undefined;
  }
  if (extension === ".out" || side?.name === "annotated") {
    const folder = side?.name === "annotated" ? folderUnder("raw") : dirname(path);
    const isList = looksLikeList(path, text);
    const namesake = existing(folder, ".txt");
    const isBesideRaw = namesake !== undefined && rawHeaderOf(files.read(namesake)!.text) !== undefined;
    if (!isList && !isBesideRaw && (side?.name !== "annotated" || !/^\s*\S+\s*$/.test(text))) return undefined;
    const raw =
      side?.name === "annotated"
        ? (partnerIn(folder, [`${stem}.txt`]) ?? namesake)
        : isBesideRaw
          ? namesake
          : undefined;
    return raw || isList ? found(raw, path) : undefined;
  }
  const offsetRows = side?.name === "raw" ? existing(folderUnder("ner"), ".tsv") : undefined;
  if (hasOffsetRows(offsetRows)) return found(path, offsetRows);
  if (!rawHeaderOf(text)) return undefined;
  const folder = side?.name === "raw" ? folderUnder("annotated") : undefined;
  const list = partnerIn(folder, [`${stem}.out`, `${stem}.txt`]) ?? existing(folder ?? dirname(path), ".out");
  return list || side?.name === "raw" ? found(path, list) : undefined;
}

function looksLikeList(path: string, text: string): boolean {
  const { idLine, rows, problems } = parseList(path, text.slice(0, HEAD_LENGTH));
  return idLine !== undefined && shareOf([...rows, ...problems], (item) => "form" in item) >= 0.5;
}
