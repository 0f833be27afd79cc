import { basename } from "node:path";
import { messageOf } from "../../base/errors";
import { originIn, type Document, type Sentence } from "../../corpus/document";
import type { AnnotatedFile, Problem } from "../annotatedFile";
import { readOnlyFile } from "../changes";
import { Refusal } from "../limits";
import { isBlank, linesOf, rangeOfLine, type Line } from "../text";
import { parseRecord, type JsonRecord } from "./record";

/** Neighbouring lines with the same `doc_id` are one document. */
export function readJsonl(path: string, text: string): AnnotatedFile {
  if (/^\s*\[/.test(text)) {
    throw new Refusal('This is one JSON array. Nestling reads JSONL: one {"tokens", "entities"} object on each line.');
  }
  const documents: (Document & { sentences: Sentence[] })[] = [];
  const problems: Problem[] = [];
  for (const line of linesOf(text)) {
    if (isBlank(line.text)) continue;
    const record = recordOn(line);
    const message = typeof record === "string" ? record : record.flaws.join(" ");
    const code = typeof record === "string" ? "malformed-line" : "bad-entity";
    if (message)
      problems.push({ path, range: rangeOfLine(line), severity: "error", code, message, fixes: [], skipped: true });
    if (typeof record === "string") continue;

    const { id = basename(path), sentences, prose } = record;
    const last = documents.at(-1);
    if (last?.id === id && last.prose === undefined && prose === undefined) last.sentences.push(...sentences);
    else documents.push({ id, sentences: [...sentences], ...(prose !== undefined && { prose }), origin: originIn(id) });
  }
  const unit = documents.some((document) => document.prose !== undefined) ? "characters" : "tokens";
  const file = readOnlyFile("jsonl", path, documents, "JSONL files are not edited. Convert the file to CoNLL or BRAT.");
  return { ...file, problems, assumed: `JSONL, offsets counted in ${unit}` };
}

export function recordOn(line: Line): JsonRecord | string {
  let value: unknown;
  try {
    value = JSON.parse(line.text.trim());
  } catch (error) {
    return `This line is not JSON: ${messageOf(error)}.`;
  }
  return parseRecord(value, rangeOfLine(line));
}
