import { getOrCreate } from "../../base/collections";
import type { Problem } from "../annotatedFile";
import { editLines, rangeOfLine, sortEdits } from "../text";
import { counted } from "../wording";
import { idsAfter, type AnnotationLine, type parseStandoff } from "./lines";
import type { References } from "./references";
import type { LocatedSpan, Standoff } from "./spans";

/** What is wrong with a `.ann` whatever its text says. */
export function lineProblems(
  { annotations, blank, malformed }: ReturnType<typeof parseStandoff>,
  references: References,
  file: Standoff,
): Problem[] {
  const { path, text } = file;
  const problems = malformed.map((line): Problem => ({
    path,
    range: rangeOfLine(line),
    severity: "error",
    code: "malformed-line",
    message: 'This is not a brat annotation. An entity is written "T1<tab>LOC 0 4<tab>Oslo".',
    fixes: [{ title: "Delete the line", path, edits: editLines(text, [line]) }],
    skipped: true,
  }));
  if (blank[0]) {
    const message = `brat cannot read blank lines, and this file has ${blank.length}.`;
    const fixes = [{ title: "Delete the blank lines", path, edits: editLines(text, blank) }];
    problems.push({ path, range: rangeOfLine(blank[0]), severity: "warning", code: "blank-line", message, fixes });
  }
  const respaced = annotations.flatMap(({ line, respaced }) =>
    respaced === undefined ? [] : { range: rangeOfLine(line), newText: respaced },
  );
  if (respaced[0]) {
    const message = `brat wants a tab after the id and before the text, and single spaces between. That is not so on ${counted(respaced.length, "line")}.`;
    const fixes = [{ title: "Put the tabs and spaces right", path, edits: respaced }];
    problems.push({ path, range: respaced[0].range, severity: "warning", code: "separators", message, fixes });
  }
  // A broken line has its own diagnostic, and what refers to it needs no other.
  const brokenIds = new Set(malformed.map((line) => /\S+/.exec(line.text)![0]));
  const exists = (id: string): boolean => references.find(id) !== undefined || brokenIds.has(id);
  return [
    ...problems,
    ...duplicateIds(annotations, references, file),
    ...annotations.flatMap((annotation) => danglingReferences(annotation, exists, references, file)),
  ];
}

function duplicateIds(annotations: readonly AnnotationLine[], references: References, file: Standoff): Problem[] {
  const { path, text } = file;
  const freshIds = new Map<string, () => string>();
  return annotations.flatMap((annotation) => {
    const { id, line } = annotation;
    const first = references.find(id.text)!;
    if (id.text === "*" || first === annotation) return [];
    const newText = getOrCreate(freshIds, id.text[0]!, () => idsAfter(text, id.text[0]!))();
    const fix =
      first.line.text === line.text
        ? { title: "Delete the repeated line", path, edits: editLines(text, [line]) }
        : { title: `Change the id to ${newText}`, path, edits: [{ range: id, newText }] };
    const message = `An earlier line has the id ${id.text} too, so brat drops this one.`;
    return { path, range: id, severity: "error", code: "duplicate-id", message, fixes: [fix] };
  });
}

function danglingReferences(
  annotation: AnnotationLine,
  exists: (id: string) => boolean,
  references: References,
  { path, text }: Standoff,
): Problem[] {
  const missing = annotation.references.filter((reference) => !exists(reference.text));
  if (!missing[0]) return [];
  return [
    {
      path,
      range: missing[0],
      severity: "error",
      code: "dangling-reference",
      message: `No line has the id ${missing.map((reference) => reference.text).join(" or ")}.`,
      get fixes() {
        const { lines, edits, dependents } = references.deleting([annotation]);
        const others = dependents.length > 0 ? ` and what refers to it (${counted(dependents.length, "line")})` : "";
        return [{ title: `Delete the line${others}`, path, edits: sortEdits([...edits, ...editLines(text, lines)]) }];
      },
    },
  ];
}

export function repeatedEntities(
  spans: readonly LocatedSpan[],
  references: References,
  { path, text }: Standoff,
): Problem[] {
  const firsts = new Map<string, string>();
  return spans.flatMap(({ annotation, type, fragments }) => {
    const key = `${type} ${fragments.map(({ from, to }) => `${from} ${to}`).join()}`;
    const first = getOrCreate(firsts, key, () => annotation.id.text);
    if (first === annotation.id.text) return [];
    const isUnused = references.deleting([annotation]).dependents.length === 0;
    const fixes = isUnused ? [{ title: "Delete the line", path, edits: editLines(text, [annotation.line]) }] : [];
    const message = `${first} has the same span and type. They count as one entity.`;
    return { path, range: rangeOfLine(annotation.line), severity: "warning", code: "duplicate-entity", message, fixes };
  });
}
