import type { TextRange } from "../../corpus/document";
import { isWithin } from "../../corpus/nesting";
import type { Entity, Span } from "../../corpus/span";
import { rangeOf } from "../../formats/prose";
import type { LanguageId, Mark, Painting } from "../../protocol/editor";
import { placesIn, placesOf, sentencesTouching, touches, type Place } from "../../project/places";
import type { Scene } from "../scene";
import { paletteOf } from "../workspace/palette";
import { bracketed } from "./prose";

/** Lines above and below the screen that are painted too, so that ordinary scrolling never outruns the paint. */
const MARGIN_LINES = 120;

const LONGEST_CAPTION = 400;

const languages: Partial<Record<string, LanguageId>> = { conll: "conll", brat: "brat-standoff", bsnlp: "bsnlp" };

export function paintingOf(scene: Scene, version: number): Painting {
  const { path, text, file, corpus, settings } = scene;
  paletteOf(corpus).include([...corpus.types.keys(), ...file.declaredTypes.keys()]);
  const stretches = scene.visible.map(({ first, last }) => text.lines(first - MARGIN_LINES, last + MARGIN_LINES));
  const language = file.format === "conll" || path !== file.textPath ? languages[file.format] : undefined;
  const base = { uri: text.uri, version, language, assumed: file.assumed };
  if (path !== file.textPath) return { ...base, marks: annotationMarks(scene, stretches), captions: [] };

  const touched = stretches.flatMap((range) => placesIn(file, sentencesTouching(file, range)));
  const shown = [...new Map(touched.map((place) => [place.sentence, place])).values()];
  const hasCaptions = file.isVertical && settings.showProse;
  return {
    ...base,
    marks: shown.flatMap((place) => textMarks(scene, place, stretches)),
    captions: hasCaptions ? shown.flatMap((place) => captionOf(scene, place)) : [],
  };
}

function textMarks(scene: Scene, place: Place, stretches: readonly TextRange[]): Mark[] {
  const { text, file, view } = scene;
  const { sentence, at } = place;
  const isColumns = file.isVertical;
  // A column file without blank lines is one sentence, of which only a little is on screen.
  const isNear = (span: Span): boolean => stretches.some((stretch) => touches(stretch, rangeOf(sentence, span)));

  const mark = (
    kind: Mark["kind"],
    type: string,
    spans: readonly Span[],
    label: string,
    tags: readonly TextRange[] = [],
  ): Mark => {
    const words = spans.flatMap((span) =>
      isColumns ? sentence.tokenRanges.slice(span.start, span.end) : [rangeOf(sentence, span)],
    );
    // In columns a label goes at the end of the line, where it pushes nothing aside.
    const anchor = isColumns ? text.lines(text.positionAt(words[0]!.from).line) : words.at(-1)!;
    return {
      kind,
      colour: colourOf(scene, type),
      ranges: [...words, ...tags].map((range) => text.range(range)),
      label: tags.length > 0 ? undefined : { position: text.positionAt(anchor.to), text: label },
    };
  };

  const entities = view.entitiesIn(place);
  const tagsOf = (entity: Entity): readonly TextRange[] => (isColumns ? file.annotationRanges(at, entity) : []);
  return [
    ...view
      .in(place)
      .map(({ entity }) => entity)
      .filter(isNear)
      .map((entity) => mark("suggestion", entity.type, [entity], `${entity.type}? ${entity.score.toFixed(2)}`)),
    ...entities
      .filter(isNear)
      .reverse()
      .map((entity) =>
        mark(isWithin(entity, entities) ? "inner" : "outer", entity.type, [entity], entity.type, tagsOf(entity)),
      ),
    ...sentence.discontinuous.map(({ type, fragments }) => mark("outer", type, fragments, `${type} (in parts)`)),
  ];
}

/** Colours the type on each line of an annotation file as its entity is coloured in the text. */
function annotationMarks(scene: Scene, stretches: readonly TextRange[]): Mark[] {
  const { text, file } = scene;
  const typeRanges = new Map<number, string>();
  for (const { at, sentence } of placesOf(file)) {
    for (const entity of sentence.entities) {
      for (const line of file.annotationRanges(at, entity)) {
        const index = text.slice(line).indexOf(`\t${entity.type}`);
        if (index >= 0 && stretches.some((stretch) => touches(stretch, line)))
          typeRanges.set(line.from + index + 1, entity.type);
      }
    }
  }
  return [...typeRanges].map(([from, type]) => ({
    kind: "outer",
    colour: colourOf(scene, type),
    ranges: [text.range({ from, to: from + type.length })],
  }));
}

function captionOf({ text, view }: Scene, place: Place): Painting["captions"] {
  const { tokens, tokenRanges } = place.sentence;
  let line = text.positionAt(tokenRanges[0]!.from).line - 1;
  while (line >= 0 && text.slice(text.lines(line)).startsWith("#")) line--;
  if (line < 0 || text.slice(text.lines(line)).trim() !== "") return [];
  const suggested = view.in(place).map(({ entity }) => entity);
  const prose = bracketed(tokens.slice(0, LONGEST_CAPTION), view.entitiesIn(place), suggested);
  return [{ line, text: prose.length > LONGEST_CAPTION ? `${prose.slice(0, LONGEST_CAPTION)}…` : prose }];
}

function colourOf({ corpus, file }: Scene, type: string): string {
  return paletteOf(corpus).colourOf(type, file.declaredTypes.get(type)?.colour);
}
