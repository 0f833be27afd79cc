import type { AnnotatedFile, Change, TextEdit } from "./annotatedFile";
import { renameInConfiguration } from "./brat/renameType";
import { isBratFile } from "./brat/read";
import { objectionToType } from "./bsnlp/plan";
import { flawInType } from "./changes";

export interface Renaming {
  /** By path: annotation files, annotation.conf and visual.conf. */
  readonly edits: ReadonlyMap<string, readonly TextEdit[]>;
  /** Files that have the type and cannot take the new name. They get no edits. */
  readonly refused: readonly { readonly path: string; readonly reason: string }[];
}

/** Renames a type throughout a corpus. If the new name is in use, the two types become one. */
export function renameType(files: readonly AnnotatedFile[], from: string, to: string): Renaming {
  const edits = new Map<string, readonly TextEdit[]>();
  const refused: { path: string; reason: string }[] = [];
  for (const file of from === to ? [] : files) {
    const result = renameIn(file, from, to);
    if (typeof result === "string") refused.push({ path: file.annotationPath, reason: result });
    else edits.set(file.annotationPath, result);
    if (!isBratFile(file) || flawInType(to)) continue;
    const { annotationConf, visualConf } = file.configuration;
    for (const conf of [annotationConf, visualConf]) {
      if (conf && !edits.has(conf.path)) edits.set(conf.path, renameInConfiguration(conf.text, from, to));
    }
  }
  return { edits: new Map([...edits].filter(([, list]) => list.length > 0)), refused };
}

function renameIn(file: AnnotatedFile, from: string, to: string): readonly TextEdit[] | string {
  const ranges = file.typeRanges?.(from);
  if (ranges) {
    const objection = flawInType(to) ?? (file.format === "bsnlp" ? objectionToType(to) : undefined);
    return objection && ranges.length > 0 ? objection : ranges.map((range) => ({ range, newText: to }));
  }
  // Tags are planned and not just respelled, since under IOB1 two neighbours may now need a B- between them.
  const changes = file.documents.flatMap(({ sentences }, documentIndex) =>
    sentences.flatMap(({ entities }, sentenceIndex) =>
      entities
        .filter((entity) => entity.type === from)
        .map((entity): Change => ({
          kind: "replace",
          at: { documentIndex, sentenceIndex },
          entity,
          by: { ...entity, type: to },
        })),
    ),
  );
  const { edits, refused } = file.plan(changes);
  return refused[0]?.reason ?? edits;
}
