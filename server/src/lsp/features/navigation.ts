import type { Location } from "vscode-languageserver";
import type { TextRange } from "../../corpus/document";
import { isBratFile } from "../../formats/brat/read";
import { rangeOf } from "../../formats/prose";
import type { Cursor } from "../cursor";
import { placesOf, touches, type PlacedEntity } from "../../project/places";
import type { Service } from "../service";

/** From an entity in the text to the line that states it, from that line to the text, and from an id to its line. */
export function definitions({ buffers }: Service, cursor: Cursor): Location[] {
  const { file, path, range } = cursor;
  if (file.textPath === file.annotationPath) return [];
  const inText = (ranges: readonly TextRange[]): Location[] => locate(file.textPath, ranges);
  const inAnnotations = (ranges: readonly TextRange[]): Location[] => locate(file.annotationPath, ranges);
  const locate = (target: string, ranges: readonly TextRange[]): Location[] => {
    const text = buffers.placed(target);
    return ranges.map((found) => text.location(found));
  };
  // BRAT also has spans that are no continuous entities: event triggers, and entities with gaps.
  const spans = isBratFile(file) ? file.spans() : [];

  if (path === file.textPath) {
    const stated = cursor.entities
      .map(({ at, entity }) => file.annotationRanges(at, entity))
      .find(({ length }) => length > 0);
    const others = spans.filter(({ fragments }) => fragments.some((fragment) => touches(fragment, range)));
    return inAnnotations(stated ?? others.map(({ annotation }) => annotation.line));
  }
  if (!isBratFile(file)) return inText(cursor.entities.map(({ sentence, entity }) => rangeOf(sentence, entity)));
  const annotations = file.annotations();
  const reference = annotations.flatMap(({ references }) => references).find((name) => touches(name, range));
  if (reference) return inAnnotations(annotations.map(({ id }) => id).filter(({ text }) => text === reference.text));
  return inText(spans.find(({ annotation }) => touches(annotation.line, range))?.fragments ?? []);
}

/** Every entity of the corpus that has the same words as the one under the cursor, whatever its type. */
export async function allMentions(service: Service, cursor: Cursor): Promise<Location[]> {
  const subject = cursor.suggestions[0] ?? cursor.entities[0];
  if (!subject) return [];
  const words = subject.sentence.tokens.slice(subject.entity.start, subject.entity.end);
  const hasWords = ({ sentence, entity: { start, end } }: PlacedEntity): boolean =>
    end - start === words.length && words.every((word, index) => sentence.tokens[start + index] === word);

  const files = await service.workspace.currentFilesOf(cursor.corpus);
  return files.flatMap((file) => {
    const labels = service.workspace.labelsOf(file);
    const found = placesOf(file).flatMap((place) =>
      labels
        .at(place.at)
        .entities.map((entity) => ({ ...place, entity }))
        .filter(hasWords),
    );
    if (found.length === 0) return [];
    const text = service.buffers.placed(file.textPath);
    return found.map(({ sentence, entity }) => text.location(rangeOf(sentence, entity)));
  });
}
