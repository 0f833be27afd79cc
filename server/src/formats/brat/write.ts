import type { Document } from "../../corpus/document";
import { asProse, fileNamer, writableType, type Losses } from "../convert/output";
import { rangeOf } from "../prose";
import { OffsetMap } from "./offsets";
import { statement } from "./spans";

/** A `.txt` and a `.ann` for each document, and an annotation.conf that allows what they hold. */
export function writeBrat(documents: readonly Document[], losses: Losses): Map<string, string> {
  const files = new Map<string, string>();
  const nameOf = fileNamer();
  const types = new Set<string>();
  for (const document of documents) {
    const { text, sentences } = asProse(document);
    const offsets = new OffsetMap({ text, bom: false });
    const lines: string[] = [];
    for (const sentence of sentences) {
      const continuous = sentence.entities.map((entity) => ({ type: entity.type, fragments: [entity] }));
      for (const mark of [...continuous, ...sentence.discontinuous]) {
        const ranges = mark.fragments.map((fragment) => rangeOf(sentence, fragment));
        if (!/[^\s\p{C}]/u.test(offsets.textOf(ranges))) {
          losses.add("entities without a visible character");
          continue;
        }
        const type = writableType(mark.type, losses);
        types.add(type);
        lines.push(`T${lines.length + 1}\t${type} ${statement(ranges, offsets)}\n`);
      }
    }
    const name = nameOf(document.id);
    files.set(`${name}.txt`, text).set(`${name}.ann`, lines.join(""));
  }
  const anyOverlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>";
  const sections = [
    "[entities]",
    ...[...types].sort(),
    "",
    "[relations]",
    anyOverlap,
    "",
    "[events]",
    "",
    "[attributes]",
  ];
  return files.set("annotation.conf", `${sections.join("\n")}\n`);
}
