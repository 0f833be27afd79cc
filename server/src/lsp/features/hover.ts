import { MarkupKind, type Hover } from "vscode-languageserver";
import { isWithin, parentOf } from "../../corpus/nesting";
import { sameEntity, type Span } from "../../corpus/span";
import { describeEvidence } from "../../review/evidenceText";
import type { Suggestion } from "../../review/ranking";
import type { Cursor } from "../cursor";
import { textOf, type Mention, type Place } from "../places";
import { bracketed } from "./prose";

/** Tokens on each side of the cursor. Only a file without sentence breaks has more. */
const CONTEXT = 100;

export function hover(cursor: Cursor): Hover | undefined {
  const { entities, suggestions, tokens, file } = cursor;
  const paragraphs = [
    ...entities.map((mention) => describeEntity(cursor, mention)),
    ...suggestions.map(describeSuggestion),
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

function describeEntity({ view }: Cursor, mention: Mention): string {
  const { entity, sentence } = mention;
  const outer = parentOf(entity, view.entitiesIn(mention));
  const notes = [
    outer && `inside ${outer.type} ${textOf(mention, outer)}`,
    !sentence.entities.some((label) => sameEntity(label, entity)) && "kept in .nestling/decisions.jsonl",
  ];
  return [heading(mention), ...notes.flatMap((note) => (note ? plain(note) : []))].join(" · ");
}

function describeSuggestion(mention: Mention<Suggestion>): string {
  const reasons = [`score ${mention.entity.score.toFixed(2)}`, ...describeEvidence(mention.entity)];
  return [`Suggested: ${heading(mention)}`, ...reasons.map(plain)].join(" · ");
}

function heading(mention: Mention): string {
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
