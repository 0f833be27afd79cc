/** Finds sentences, tokens and entities by their offsets in a file, and the other way round. */
import { firstIndexWhere } from "../base/collections";
import { spanText, type Document, type Sentence, type TextRange, type SentenceAddress } from "../corpus/document";
import type { Entity, Span } from "../corpus/span";
import type { AnnotatedFile } from "../formats/annotatedFile";
import { rangeOf } from "../formats/prose";

/** A sentence in one reading of its file. */
export interface Place {
  readonly file: AnnotatedFile;
  readonly at: SentenceAddress;
  readonly document: Document;
  readonly sentence: Sentence;
}

export interface PlacedEntity<E extends Entity = Entity> extends Place {
  readonly entity: E;
}

const places = new WeakMap<AnnotatedFile, Place[]>();
const starts = new WeakMap<AnnotatedFile, number[]>();

/** In reading order. */
export function placesOf(file: AnnotatedFile): readonly Place[] {
  if (!places.has(file)) places.set(file, placesIn(file, { start: 0, end: Infinity }));
  return places.get(file)!;
}

/** A stretch of `placesOf`, at no cost for the rest. It may reach past either end. */
export function placesIn(file: AnnotatedFile, { start, end }: Span): Place[] {
  const firsts = documentStarts(file);
  const found: Place[] = [];
  let documentIndex = firstIndexWhere(file.documents.length, (index) => firsts[index + 1]! > start);
  for (let index = Math.max(0, start); index < Math.min(end, firsts.at(-1)!); index++) {
    while (firsts[documentIndex + 1]! <= index) documentIndex++;
    found.push(placeAt(file, { documentIndex, sentenceIndex: index - firsts[documentIndex]! })!);
  }
  return found;
}

/** How many sentences come before each document, and at last how many there are. */
function documentStarts(file: AnnotatedFile): number[] {
  let count = 0;
  if (!starts.has(file)) starts.set(file, [0, ...file.documents.map(({ sentences }) => (count += sentences.length))]);
  return starts.get(file)!;
}

export function placeAt(file: AnnotatedFile, at: SentenceAddress): Place | undefined {
  const document = file.documents[at.documentIndex];
  const sentence = document?.sentences[at.sentenceIndex];
  return document && sentence && { file, at, document, sentence };
}

/** Indexes into `placesOf`: the sentences that touch a range of the text. */
export function sentencesTouching(file: AnnotatedFile, { from, to }: TextRange): Span {
  const count = documentStarts(file).at(-1)!;
  const extentAt = (start: number): TextRange => extentOf(placesIn(file, { start, end: start + 1 })[0]!.sentence);
  return {
    start: firstIndexWhere(count, (index) => extentAt(index).to >= from),
    end: firstIndexWhere(count, (index) => extentAt(index).from > to),
  };
}

/** From a sentence's first character to its last. */
export function extentOf(sentence: Sentence): TextRange {
  return rangeOf(sentence, { start: 0, end: sentence.tokens.length });
}

export function touches(a: TextRange, b: TextRange): boolean {
  return a.from <= b.to && b.from <= a.to;
}

export function labelsIn(place: Place): PlacedEntity[] {
  return place.sentence.entities.map((entity) => ({ ...place, entity }));
}

/** On one line, as the source spells it. */
export function textOf({ document, sentence }: Place, span: Span): string {
  return spanText(document, sentence, span).replace(/\s+/g, " ");
}

/** Such as "LOC: Norway". */
export function nameOf(mention: PlacedEntity): string {
  return `${mention.entity.type}: ${textOf(mention, mention.entity)}`;
}
