import { MarkupKind, type Hover } from "vscode-languageserver";
import { isWithin, parentOf } from "../../corpus/nesting";
import { sameEntity, sameSpan, widthOf, type Span } from "../../corpus/span";
import type { Suggestion } from "../../ranking/ranker";
import type { Cursor } from "../cursor";
import { textOf, type PlacedEntity, type Place } from "../../project/places";
import { bracketed } from "./prose";

/** Tokens on each side of the cursor. Only a file without sentence breaks has more. */
const CONTEXT = 100;

export function hover(cursor: Cursor): Hover | undefined {
  const { entities, suggestions, tokens, file } = cursor;
  const paragraphs = [
    ...entities.map((mention) => describeEntity(cursor, mention)),
    ...suggestions.map((mention) => describeSuggestion(cursor, mention)),
  ];
  // Running text reads as a sentence already. Columns and annotation lines do not.
  const [mention] = entities;
  const showsSentence = cursor.path === file.annotationPath;
  const subject = tokens[0] ?? (mention && { ...mention, span: mention.entity });
  if (showsSentence && subject) paragraphs.push(plain(sentenceAround(cursor, subject, subject.span)));
  return paragraphs.length > 0
    ? { contents: { kind: MarkupKind.Markdown, value: paragraphs.join("\n\n") } }
    : undefined;
}

function describeEntity({ view }: Cursor, mention: PlacedEntity): string {
  const { entity, sentence } = mention;
  const outer = parentOf(entity, view.entitiesIn(mention));
  const isComplete = view.decided(mention).complete.some((span) => sameSpan(span, entity));
  const notes = [
    outer && `inside ${outer.type} ${textOf(mention, outer)}`,
    !sentence.entities.some((label) => sameEntity(label, entity)) && "kept with the decisions in .nestling",
    isComplete && "complete: all that lies inside it is known, so nothing is suggested",
    view.isHeldOut &&
      !outer &&
      !isComplete &&
      widthOf(entity) > 1 &&
      "dev and test get no suggestions: label them by blind cards in the review",
  ];
  return [heading(mention), ...notes.flatMap((note) => (note ? plain(note) : []))].join(" · ");
}

function describeSuggestion({ view }: Cursor, mention: PlacedEntity<Suggestion>): string {
  const reasons = [`score ${mention.entity.score.toFixed(2)}`, ...view.evidenceFor(mention)];
  return [`Suggested: ${heading(mention)}`, ...reasons.map(plain)].join(" · ");
}

function heading(mention: PlacedEntity): string {
  return `**${plain(mention.entity.type)}** ${plain(textOf(mention, mention.entity))}`;
}

function sentenceAround({ view }: Cursor, place: Place, { start, end }: Span): string {
  const shown = { start: Math.max(0, start - CONTEXT), end: end + CONTEXT };
  const inShown = <S extends Span>(spans: readonly S[]): S[] =>
    spans
      .filter((span) => isWithin(span, [shown]))
      .map((span) => ({ ...span, start: span.start - shown.start, end: span.end - shown.start }));
  const suggested = view.in(place).map(({ entity }) => entity);
  return bracketed(
    place.sentence.tokens.slice(shown.start, shown.end),
    inShown(view.entitiesIn(place)),
    inShown(suggested),
  );
}

/** A corpus's text stays text: no link, image or emphasis in it takes effect. */
function plain(text: string): string {
  return text.replace(/[\\`*_[\]<>&~|$!#]|^[-+]|(?<=^\d+)[.)]|:(?=\/\/)/g, "\\$&");
}
