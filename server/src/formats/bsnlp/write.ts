import type { Document, Sentence } from "../../corpus/document";
import { outermost } from "../../corpus/nesting";
import { tokenise } from "../../corpus/tokenise";
import { asProse, fileNamer, safeName, type Losses } from "../convert/output";
import { rangeOf } from "../prose";
import { mentionsOf } from "./lists";
import { matchForms } from "./matching";
import { BSNLP_TYPES, formatRow, newMention, type NameForm } from "./rows";

/**
 * Predictions for BSNLP documents, which come without their texts, become a submission: `topic/language/id.out`.
 * Anything else becomes a corpus, with `topic/raw/language/id.txt` beside `topic/annotated/language/id.out`.
 */
export function writeBsnlp(documents: readonly Document[], losses: Losses): Map<string, string> {
  const isSubmission = documents.every(({ origin, prose }) => origin && prose === undefined);
  const files = new Map<string, string>();
  const nameOf = fileNamer();
  for (const whole of documents) {
    const document = { ...whole, sentences: whole.sentences.map((sentence) => holdable(sentence, losses)) };
    const { topic, language } = document.origin ?? { topic: "corpus", language: "und" };
    const id = document.id.slice(document.origin ? `${topic}/${language}/`.length : 0).replace(/\s/g, "_") || "_";
    const name = nameOf(id, `${topic}/${language}`);
    const pathUnder = (...side: string[]): string => [safeName(topic), ...side, safeName(language), name].join("/");
    if (isSubmission) {
      files.set(`${pathUnder()}.out`, listText(id, mentionsOf(document)));
      continue;
    }
    const { text, mentions } = asListed(document, losses);
    files.set(`${pathUnder("raw")}.txt`, `${id}\n${language}\n\n\n${text}`);
    files.set(`${pathUnder("annotated")}.out`, listText(id, mentions));
  }
  return files;
}

function holdable(sentence: Sentence, losses: Losses): Sentence {
  const known = sentence.entities.filter((entity) => BSNLP_TYPES.includes(entity.type));
  const entities = outermost(known);
  losses.add(`entities of types other than ${BSNLP_TYPES.join(", ")}`, sentence.entities.length - known.length);
  losses.add("nested entities", known.length - entities.length);
  return { ...sentence, entities };
}

/** The text and its list. Since a row has no position, the list is matched again to count what it changes. */
function asListed(document: Document, losses: Losses): { text: string; mentions: NameForm[] } {
  const { text, sentences } = asProse(document);
  const marks = sentences.flatMap((sentence) =>
    sentence.entities.map((entity) => ({ ...rangeOf(sentence, entity), type: entity.type })),
  );
  const all = marks
    .map(({ from, to, type }) => newMention(text.slice(from, to), type))
    .filter(({ form }) => form !== "");
  const mentions = [...new Map(all.map((mention) => [formatRow(mention), mention])).values()];

  const wanted = new Set(marks.map(({ from, to, type }) => `${from}:${to}:${type}`));
  const { matches } = matchForms(text, tokenise(text), mentions);
  const kept = matches.filter(({ range, mention }) => wanted.has(`${range.from}:${range.to}:${mention.type}`)).length;
  losses.add("entities that a list of forms cannot place (two types, crossing, or part of a word)", wanted.size - kept);
  losses.add("other occurrences of a listed form, which now take its type", matches.length - kept);
  return { text, mentions };
}

function listText(id: string, mentions: readonly NameForm[]): string {
  return `${[id, ...mentions.filter(({ form }) => form !== "").map(formatRow)].join("\n")}\n`;
}
