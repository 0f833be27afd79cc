import { basename } from "node:path";
import Papa from "papaparse";
import type { Document } from "../corpus/document";
import type { AnnotatedFile } from "./annotatedFile";
import { readOnlyFile } from "./changes";
import { KEYS } from "./jsonl/fields";
import { Refusal } from "./limits";
import { markProse } from "./prose";
import { counted, quote } from "./wording";

const AS_PROSE = "To tag the whole file as prose, give --format text.";

export function readBareText(path: string, prose: string): AnnotatedFile {
  const reason = "The text has no annotation file. Put an empty .ann file of the same name beside it.";
  return { ...readOnlyFile("text", path, [documentOf(basename(path, ".txt"), prose)], reason), assumed: "bare text" };
}

/** By its name, or by a first line such as `id,text`. */
export function isTable(path: string, text: string): boolean {
  const header = /^[\w" ]{0,40}(?:[\t,;]\w[\w" ]{0,40}|[\t,;]"[\w ]{1,40}")+(?=[\r\n])/.exec(text)?.[0];
  return /\.[ct]sv$/i.test(path) || textColumnOf(header?.replaceAll('"', "").split(/[\t,;]/) ?? []) >= 0;
}

/** Each row is a document, whose tokens' ranges count from the start of its cell. */
export function readTable(path: string, text: string): AnnotatedFile {
  const delimiter = /^[^\r\n]*?([\t,;])/.exec(text)?.[1] ?? "\t";
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, skipEmptyLines: "greedy" });
  const [header = [], ...rows] = data;
  const column = textColumnOf(header);
  if (column < 0) {
    throw new Refusal(
      `Its header ${quote(header.join(delimiter))} has no column "text". Name the one to tag so. ${AS_PROSE}`,
    );
  }
  const idColumn = header.findIndex((name) => /^(?:doc_?)?id$/i.test(name.trim()));
  const broken = errors[0] && `Row ${errors[0].row! + 1} has a stray quote`;
  const uneven = rows.findIndex((row) => row.length > header.length);
  if (broken ?? uneven >= 0) {
    const cause =
      broken ?? `Row ${uneven + 2} has ${counted(rows[uneven]!.length, "cell")} where the header has ${header.length}`;
    throw new Refusal(`${cause}. Put its text in quotes, and double the quotes inside. ${AS_PROSE}`);
  }
  const documents = rows.map((row, index) =>
    documentOf(row[idColumn] || `${basename(path)}#${index + 1}`, row[column] ?? ""),
  );
  return {
    ...readOnlyFile("text", path, documents, "A table of texts has no place for labels."),
    assumed: "a table of texts",
  };
}

function textColumnOf(header: readonly string[]): number {
  const names = header.map((name) => name.trim().toLowerCase());
  return names.indexOf(KEYS.text.find((key) => names.includes(key)) ?? "text");
}

function documentOf(id: string, prose: string): Document {
  return { id, sentences: markProse(prose, []).sentences, prose };
}
