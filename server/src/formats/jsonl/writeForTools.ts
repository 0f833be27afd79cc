import { sentencesOf, type Document } from "../../corpus/document";
import { flatLayer } from "../../corpus/nesting";
import type { Entity } from "../../corpus/span";
import type { AnnotatedFile } from "../annotatedFile";
import { OffsetMap } from "../brat/offsets";
import { asProse, type Losses } from "../convert/output";
import { rangeOf } from "../prose";
import { toJson } from "./write";

/** GLiNER's training data: a record for each sentence, whose token ends are inclusive. */
export function writeGliner(documents: readonly Document[]): string {
  return asArray(
    sentencesOf(documents).map(({ tokens, entities }) => ({
      tokenized_text: tokens,
      ner: entities.map(({ start, end, type }) => [start, end - 1, type]),
    })),
  );
}

/** Pairs for spaCy's `Example.from_dict`. All entities are in the span group `sc`, and a flat layer in `entities`. */
export function writeSpacy(documents: readonly Document[], losses: Losses): string {
  return asArray(
    documents.flatMap(textsOf).map(({ text, spans, edges }) => {
      const triples = (some: readonly Entity[]): unknown[] => some.map(({ start, end, type }) => [start, end, type]);
      const flat = flatLayer(spans);
      losses.add('entities that are only in spans["sc"], since "entities" cannot overlap', spans.length - flat.length);
      return [text, { ...wordsAndSpaces(text, edges), entities: triples(flat), spans: { sc: triples(spans) } }];
    }),
  );
}

/** Tasks for a labelling interface with `<Labels name="label" toName="text">`. Suggestions become predictions. */
export function writeLabelStudio(files: readonly AnnotatedFile[], acceptScored = false): string {
  const texts = files.flatMap((file) =>
    file.documents.flatMap((document, index) =>
      textsOf(document).map((one) => ({ ...one, task: file.taskOf?.(index) })),
    ),
  );
  return asArray(
    texts.map(({ id, text, spans, task }) => {
      const results = spans.map(({ start, end, type, text: quoted, score }, index) => ({
        id: `e${index + 1}`,
        ...(task?.names ?? { from_name: "label", to_name: "text" }),
        type: "labels",
        value: { start, end, text: quoted, labels: [type] },
        score: acceptScored ? undefined : score,
      }));
      const labels = results.filter(({ score }) => score === undefined);
      const hasSuggestions = labels.length < results.length;
      return {
        ...task?.fields,
        data: task?.fields ? task.data : { ...task?.data, text, doc_id: id },
        annotations: hasSuggestions && labels.length === 0 ? [] : [{ result: labels }],
        ...(hasSuggestions && { predictions: [{ model_version: "nestling", result: results }] }),
      };
    }),
  );
}

/** A text whose spans count code points. */
interface SpannedText {
  readonly id: string;
  readonly text: string;
  readonly spans: readonly (Entity & { readonly text: string; readonly score?: number })[];
  /** The UTF-16 offsets at which its tokens start and end, in turn. */
  readonly edges: readonly number[];
}

/** A document that has a text stays whole. One of tokens may be a whole corpus, so each sentence is a text. */
function textsOf(document: Document): SpannedText[] {
  const isOfTokens = document.prose === undefined;
  const parts = isOfTokens
    ? document.sentences.map((sentence) => ({ ...document, sentences: [sentence] }))
    : [document];
  return parts.map((part) => {
    const { text: whole, sentences } = asProse(part);
    const text = isOfTokens ? whole.slice(0, -1) : whole;
    const offsets = new OffsetMap({ text, bom: false });
    const spans = sentences.flatMap((sentence) =>
      sentence.entities.map((entity) => {
        const range = rangeOf(sentence, entity);
        return { ...entity, ...offsets.stated(range), text: offsets.textOf([range]) };
      }),
    );
    const edges = sentences.flatMap(({ tokenRanges }) => tokenRanges.flatMap(({ from, to }) => [from, to]));
    return { id: document.id, text, spans, edges };
  });
}

/** spaCy drops a span that cuts one of its own tokens, so it is given ours. Any gap but one space is a token to it. */
function wordsAndSpaces(text: string, edges: readonly number[]): { words: string[]; spaces: boolean[] } {
  const [words, spaces]: [string[], boolean[]] = [[], []];
  [0, ...edges].forEach((from, index) => {
    let piece = text.slice(from, edges[index]);
    const isGap = index % 2 === 0;
    if (isGap && piece.startsWith(" ") && spaces.at(-1) === false)
      [piece, spaces[spaces.length - 1]] = [piece.slice(1), true];
    if (piece === "") return;
    words.push(piece);
    spaces.push(false);
  });
  return { words, spaces };
}

function asArray(records: readonly unknown[]): string {
  return `[\n${records.map((record) => toJson(record)).join(",\n")}\n]\n`;
}
