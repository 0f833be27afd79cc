import { SymbolKind, type DocumentSymbol, type FoldingRange } from "vscode-languageserver";
import { groupBy } from "../../base/collections";
import type { Document, TextRange } from "../../corpus/document";
import { parentOf } from "../../corpus/nesting";
import type { Entity } from "../../corpus/span";
import type { AnnotatedFile } from "../../formats/annotatedFile";
import { rangeOf } from "../../formats/prose";
import { extentOf, labelsIn, placeAt, placesIn, placesOf, textOf, type Place } from "../../project/places";
import type { PlacedText } from "../workspace/placedText";

/** Editors ask again after every edit, so a larger file is outlined by its documents or sentences alone. */
const MOST_SYMBOLS = 5000;

/** Documents, their sentences, and the entities of each as they nest. An annotation file lists its entities. */
export function outline(file: AnnotatedFile, path: string, text: PlacedText): DocumentSymbol[] {
  const symbol = (
    kind: SymbolKind,
    name: string,
    offsets: TextRange,
    more: Partial<DocumentSymbol>,
  ): DocumentSymbol => {
    const range = text.range(offsets);
    return { kind, name: name.trim() || "(blank)", range, selectionRange: range, ...more };
  };
  if (path !== file.textPath) {
    const lines = placesOf(file)
      .flatMap(labelsIn)
      .flatMap((mention) => {
        const ranges = file.annotationRanges(mention.at, mention.entity);
        return ranges.map((range) => [range.from, { range, mention }] as const);
      });
    return [...new Map(lines).values()].map(({ range, mention }) =>
      symbol(SymbolKind.Constant, textOf(mention, mention.entity), range, { detail: mention.entity.type }),
    );
  }

  const places = placesIn(file, { start: 0, end: MOST_SYMBOLS + 1 });
  const hasEntities = places.reduce((sum, { sentence }) => sum + 1 + sentence.entities.length, 0) <= MOST_SYMBOLS;
  const entitySymbols = (place: Place): DocumentSymbol[] => {
    const { entities } = place.sentence;
    const byParent = groupBy(entities, (entity) => parentOf(entity, entities));
    const inside = (parent: Entity | undefined): DocumentSymbol[] =>
      (byParent.get(parent) ?? []).map((entity) =>
        symbol(SymbolKind.Constant, textOf(place, entity), rangeOf(place.sentence, entity), {
          detail: entity.type,
          children: inside(entity),
        }),
      );
    return inside(undefined);
  };
  const sentenceSymbols = (some: readonly Place[]): DocumentSymbol[] =>
    some.slice(0, MOST_SYMBOLS).map((place) =>
      symbol(SymbolKind.String, opening(place), extentOf(place.sentence), {
        children: hasEntities ? entitySymbols(place) : [],
      }),
    );

  if (file.documents.length <= 1) return sentenceSymbols(places);
  const byDocument = groupBy(places.length <= MOST_SYMBOLS ? places : [], ({ document }) => document);
  return file.documents.map((document, documentIndex) =>
    symbol(SymbolKind.Module, document.id, documentExtent(document), {
      detail: opening(placeAt(file, { documentIndex, sentenceIndex: 0 })!),
      children: sentenceSymbols(byDocument.get(document) ?? []),
    }),
  );
}

/** The documents and sentences of a column file, documents first in case the editor's limit cuts the list. */
export function folds(file: AnnotatedFile, text: PlacedText, limit = MOST_SYMBOLS): FoldingRange[] {
  if (file.format !== "conll") return [];
  const documents = file.documents.length > 1 ? file.documents.map(documentExtent) : [];
  const sentences = placesIn(file, { start: 0, end: limit });
  const linesOf = (range: TextRange): FoldingRange => ({
    startLine: text.positionAt(range.from).line,
    endLine: text.positionAt(range.to).line,
  });
  // Two folds cannot start on one line, so a document's starts at the last thing written above its first sentence.
  const headerLine = ({ from }: TextRange): number => {
    while (from > 0 && /\s/.test(text.text[from - 1]!)) from--;
    return text.positionAt(from).line;
  };
  return [
    ...documents.map((range) => ({ ...linesOf(range), startLine: headerLine(range) })),
    ...sentences.map(({ sentence }) => linesOf(extentOf(sentence))),
  ]
    .filter(({ startLine, endLine }) => startLine < endLine)
    .slice(0, limit);
}

function opening(place: Place): string {
  const { length } = place.sentence.tokens;
  return textOf(place, { start: 0, end: Math.min(length, 8) }) + (length > 8 ? " …" : "");
}

function documentExtent({ sentences }: Document): TextRange {
  return { from: extentOf(sentences[0]!).from, to: extentOf(sentences.at(-1)!).to };
}
