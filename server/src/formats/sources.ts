import { dirname } from "node:path";
import { getOrCreate } from "../base/collections";
import type { Document } from "../corpus/document";
import type { AnnotatedFile } from "./annotatedFile";

/** Documents by source: a BSNLP topic in one language, a folder of BRAT pairs or texts, or any other file. */
export function documentsBySource(
  files: readonly AnnotatedFile[],
  nameOf = (path: string): string => path,
): Map<string, Document[]> {
  const sources = new Map<string, Document[]>();
  for (const { format, textPath, documents } of files) {
    const place = nameOf(format === "brat" || format === "text" ? dirname(textPath) : textPath);
    for (const document of documents) {
      const { origin } = document;
      getOrCreate(sources, origin ? `${origin.topic}/${origin.language}` : place, () => []).push(document);
    }
  }
  return sources;
}
