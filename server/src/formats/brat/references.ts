import { groupBy } from "../../base/collections";
import type { TextEdit } from "../annotatedFile";
import type { Line } from "../text";
import type { AnnotationLine } from "./lines";

export interface Deletion {
  readonly lines: Line[];
  /** Equivalences that only lose a member. */
  readonly edits: TextEdit[];
  /** The lines that go or change because of those that were asked for. */
  readonly dependents: AnnotationLine[];
}

/** Which lines of a `.ann` refer to which. */
export class References {
  private readonly byId = new Map<string, AnnotationLine>();
  private referring: Map<string, { annotation: AnnotationLine }[]> | undefined;

  constructor(private readonly annotations: readonly AnnotationLine[]) {
    for (const annotation of annotations.toReversed()) this.byId.set(annotation.id.text, annotation);
  }

  /** Of lines with the same id, the first, as in brat. */
  find(id: string): AnnotationLine | undefined {
    return this.byId.get(id);
  }

  /** Deletes lines, and whatever would be left referring to nothing. */
  deleting(annotations: readonly AnnotationLine[]): Deletion {
    const deleted = new Set(annotations);
    const shrunk = new Set<AnnotationLine>();
    for (const gone of deleted) {
      if (gone.id.text === "*" || this.find(gone.id.text) !== gone) continue;
      for (const { annotation } of this.referringTo(gone.id.text)) {
        (annotation.id.text === "*" ? shrunk : deleted).add(annotation);
      }
    }
    const edits: TextEdit[] = [];
    for (const equivalence of shrunk) {
      const lost = equivalence.references.filter(({ text }) => deleted.has(this.find(text)!));
      if (deleted.has(equivalence) || equivalence.references.length - lost.length < 2) deleted.add(equivalence);
      else edits.push(...lost.map(({ from, to }) => ({ range: { from: from - 1, to }, newText: "" })));
    }
    const asked = new Set(annotations);
    const dependents = [...new Set([...deleted, ...shrunk])].filter((annotation) => !asked.has(annotation));
    return { lines: [...deleted].map(({ line }) => line), edits, dependents };
  }

  private referringTo(id: string): { annotation: AnnotationLine }[] {
    this.referring ??= groupBy(
      this.annotations.flatMap((annotation) => annotation.references.map(({ text }) => ({ annotation, text }))),
      ({ text }) => text,
    );
    return this.referring.get(id) ?? [];
  }
}
