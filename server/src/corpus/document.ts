import { outermost } from "./nesting";
import type { Entity, Span } from "./span";
import { gapBefore } from "./spacing";

/** UTF-16 offsets into a file's decoded text, with its line ends as they are and without its BOM. */
export interface TextRange {
  readonly from: number;
  readonly to: number;
}

/** All that models, scorers and the lexicon need to know of a sentence. */
export interface LabelledSentence {
  /** In Unicode's composed form (NFC), however the file spells them. */
  readonly tokens: readonly string[];
  /** Continuous and distinct, in the order of `compareEntities`. */
  readonly entities: readonly Entity[];
}

export interface Sentence extends LabelledSentence {
  /** Where each token stands in the file that holds the text. */
  readonly tokenRanges: readonly TextRange[];
  /** Where each token stands in its document's `prose`, if that is not the whole file but lies inside it. */
  readonly proseRanges?: readonly TextRange[];
  /** Entities with gaps. They are shown and counted, but neither trained on nor scored. */
  readonly discontinuous: readonly DiscontinuousEntity[];
}

export interface DiscontinuousEntity {
  readonly type: string;
  readonly fragments: readonly Span[];
}

export interface Document {
  /** Unique in a corpus. For BSNLP it is `topic/language/id`. */
  readonly id: string;
  readonly sentences: readonly Sentence[];
  /** The running text, in formats that have one. Column files do not. */
  readonly prose?: string;
  /** Where a BSNLP document belongs. */
  readonly origin?: { readonly topic: string; readonly language: string };
}

/** What an id says of its document, if it has BSNLP's form `topic/language/id`. */
export function originIn(id: string): Document["origin"] {
  const [, topic, language] = /^([^/]+)\/([a-z]{2,3})\/./.exec(id) ?? [];
  return topic && language ? { topic, language } : undefined;
}

export function sentencesOf(documents: readonly Document[]): Sentence[] {
  // Ten times as fast as flatMap, and the editor does this on every keystroke.
  const all: Sentence[] = [];
  for (const { sentences } of documents) for (const sentence of sentences) all.push(sentence);
  return all;
}

/** The span as the source spells it. An entity read from JSONL brings its own spelling. */
export function spanText(document: Document, sentence: Sentence, span: Span & { readonly text?: string }): string {
  const { start, end, text } = span;
  if (text !== undefined) return text;
  if (document.prose === undefined) {
    const { tokens } = sentence;
    return tokens.slice(start, end).reduce((words, token, index) => words + gapBefore(tokens, start + index) + token);
  }
  const ranges = rangesInProse(sentence);
  return document.prose.slice(ranges[start]!.from, ranges[end - 1]!.to);
}

export function rangesInProse(sentence: Sentence): readonly TextRange[] {
  return sentence.proseRanges ?? sentence.tokenRanges;
}

export function typesIn(sentences: readonly LabelledSentence[]): string[] {
  return [...new Set(sentences.flatMap(({ entities }) => entities.map(({ type }) => type)))].sort();
}

export function flatten<S extends LabelledSentence>(sentence: S): S {
  return { ...sentence, entities: outermost(sentence.entities) };
}

/** Indexes into `documents` and then `sentences`. */
export interface SentenceAddress {
  readonly documentIndex: number;
  readonly sentenceIndex: number;
}
