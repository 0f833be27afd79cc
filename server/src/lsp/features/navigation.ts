import type { Location } from "vscode-languageserver";
import { rangeOf } from "../../formats/prose";
import type { Cursor } from "../cursor";
import { placesOf, type Mention } from "../places";
import type { Service } from "../service";

/** From an entity in the text to the line that states it, and from that line to the text. */
export function definitions({ workspace }: Service, { file, path, entities }: Cursor): Location[] {
  if (file.textPath === file.annotationPath) return [];
  if (path === file.annotationPath) {
    const text = workspace.buffers.placed(file.textPath);
    return entities.map(({ sentence, entity }) => text.location(rangeOf(sentence, entity)));
  }
  const annotations = workspace.buffers.placed(file.annotationPath);
  const lines = entities.map(({ at, entity }) => file.annotationRanges(at, entity)).find(({ length }) => length > 0);
  return (lines ?? []).map((range) => annotations.location(range));
}

/** Every entity of the corpus that has the same words as the one under the cursor, whatever its type. */
export async function allMentions(service: Service, cursor: Cursor): Promise<Location[]> {
  const subject = cursor.suggestions[0] ?? cursor.entities[0];
  if (!subject) return [];
  const words = subject.sentence.tokens.slice(subject.entity.start, subject.entity.end);
  const hasWords = ({ sentence, entity: { start, end } }: Mention): boolean =>
    end - start === words.length && words.every((word, index) => sentence.tokens[start + index] === word);

  const files = await service.workspace.currentFilesOf(cursor.corpus);
  return files.flatMap((file) => {
    const view = service.suggestionsFor(file);
    const found = placesOf(file).flatMap((place) =>
      view
        .entitiesIn(place)
        .map((entity) => ({ ...place, entity }))
        .filter(hasWords),
    );
    if (found.length === 0) return [];
    const text = service.workspace.buffers.placed(file.textPath);
    return found.map(({ sentence, entity }) => text.location(rangeOf(sentence, entity)));
  });
}
