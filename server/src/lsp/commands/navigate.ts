import { Range } from "vscode-languageserver";
import { rangeOf } from "../../formats/prose";
import { placesOf, sentencesTouching } from "../../project/places";
import { cursorFrom, type Command } from "./arguments";

export const nextSuggestion = moveToSuggestion(+1);
export const previousSuggestion = moveToSuggestion(-1);

/** Goes round at the file's end. */
function moveToSuggestion(step: 1 | -1): Command {
  return async (service, location) => {
    const { file, path, range, view } = cursorFrom(service, location);
    const text = service.buffers.placed(file.textPath);
    const places = placesOf(file);
    const here = path === file.textPath ? range.from : -1;
    const first = Math.min(sentencesTouching(file, { from: here, to: here }).start, places.length - 1);
    // The cursor's sentence is visited twice: for what lies ahead in it, and at last for what lies behind.
    for (let visited = 0; visited <= places.length && places.length > 0; visited++) {
      const index = first + step * visited;
      const place = places.at(index % places.length)!;
      const hasGoneRound = index < 0 || index >= places.length;
      const starts = view.in(place).map(({ entity }) => rangeOf(place.sentence, entity).from);
      const target = (step > 0 ? starts : starts.reverse()).find((from) => hasGoneRound || (from - here) * step > 0);
      if (target === undefined) continue;
      const position = text.positionAt(target);
      return service.host.reveal({ uri: text.uri, range: Range.create(position, position) });
    }
    service.host.tell(
      "info",
      view.isHeldOut
        ? "Dev and test get no suggestions. Label them by blind cards in the review."
        : "This file has no suggestions.",
    );
  };
}
