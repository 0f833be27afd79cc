import type { TextEdit } from "../annotatedFile";
import { editLines, sortEdits, type Line } from "../text";
import { firstWord, sectionOf } from "./configuration";

const DECLARING = ["entities", "labels", "drawing"];
const REFERRING = ["entities", "relations", "events", "attributes"];

/** Edits to annotation.conf or visual.conf. Comments, captions, and roles or relations of the same name stay. */
export function renameInConfiguration(text: string, from: string, to: string): TextEdit[] {
  const edits: TextEdit[] = [];
  const redundant = new Set<Line>();
  const rename = (line: Line, at: number): void =>
    void edits.push({ range: { from: line.from + at, to: line.from + at + from.length }, newText: to });

  for (const section of new Set([...DECLARING, ...REFERRING])) {
    const lines = sectionOf(text, section);
    const declares = (line: Line, type: string): boolean =>
      DECLARING.includes(section) && firstWord(line.text.trim()).replace(/^!|\|.*/g, "") === type;
    const isMerge = lines.some((line) => declares(line, to));
    for (const line of lines) {
      if (declares(line, from) && isMerge) {
        redundant.add(line);
        continue;
      }
      if (declares(line, from)) rename(line, line.text.indexOf(from));
      const values = REFERRING.includes(section) ? line.text.matchAll(/(?<=(?<!Value|-TYPE>):|> ?= ?)[^\s,]+/g) : [];
      for (const { 0: alternatives, index } of values) {
        const at = `|${alternatives}|`.indexOf(`|${from}|`);
        if (at >= 0) rename(line, index + at);
      }
    }
  }
  return sortEdits([...edits, ...editLines(text, redundant)]);
}
