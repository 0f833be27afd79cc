import { countEach } from "../../base/collections";
import type { AnnotatedFile } from "../annotatedFile";
import { stemOf } from "../fileNames";
import type { FileSource, Pair } from "../files";
import { refuseDeepNesting } from "../limits";
import { markProse } from "../prose";
import { rangeOfLine } from "../text";
import { readConfiguration, type BratConfiguration } from "./configuration";
import { isSpanLine, parseStandoff, type AnnotationLine } from "./lines";
import { describeCounting, detectCounting } from "./offsets";
import { planStandoff, planStandoffRange } from "./plan";
import { lineProblems, repeatedEntities } from "./problems";
import { References } from "./references";
import { countingProblem, locate, type LocatedSpan } from "./spans";

const OTHER_KINDS: Record<string, string> = {
  R: "relations",
  "*": "equivalences",
  E: "events",
  A: "attributes",
  M: "attributes",
  N: "normalisations",
  "#": "notes",
};

export interface BratFile extends AnnotatedFile {
  readonly configuration: BratConfiguration;
  readonly annotations: readonly AnnotationLine[];
  /** Every `T` line that was found in the text: triggers and discontinuous entities too. */
  readonly spans: readonly LocatedSpan[];
}

export function isBratFile(file: AnnotatedFile): file is BratFile {
  return "configuration" in file;
}

export function readBrat(pair: Pair, files: FileSource): BratFile {
  const { textPath, annotationPath: path } = pair;
  const { text } = pair.annotations;
  const configuration = readConfiguration(path, files);
  const parsed = parseStandoff(text);
  const spanLines = parsed.annotations.filter(isSpanLine);
  const quotations = spanLines.map(({ span }) => ({ fragments: span.fragments, text: span.quoted.text }));
  const offsets = detectCounting(pair.prose, quotations);
  const standoff = { path, text, offsets };
  const outcomes = spanLines.map((annotation) => locate(annotation, standoff));
  const spans = outcomes.flatMap(({ located }) => located ?? []);
  refuseDeepNesting(spans.flatMap((span) => span.fragments.map(({ from, to }) => ({ start: from, end: to }))));

  const { entityTypes } = configuration;
  const eventTypes = new Set([...configuration.eventTypes].filter((type) => !entityTypes.has(type)));
  const triggers = new Set(parsed.annotations.map(({ id, references }) => id.text[0] === "E" && references[0]!.text));
  const entities = spans.filter(({ annotation, type }) => !triggers.has(annotation.id.text) && !eventTypes.has(type));
  const prose = markProse(pair.prose.text, entities);
  const documents = [{ id: stemOf(path), sentences: prose.sentences, prose: pair.prose.text }];
  const references = new References(parsed.annotations);
  const editable = { ...standoff, documents, prose, references, eventTypes };

  return {
    format: "brat",
    textPath,
    annotationPath: path,
    documents,
    problems: [
      ...lineProblems(parsed, references, standoff),
      ...outcomes.flatMap(({ problem }) => problem ?? []),
      ...countingProblem(spans, standoff),
      ...repeatedEntities(entities, references, standoff),
    ],
    assumed: `BRAT, offsets counted ${describeCounting(offsets.counting) || "in code points"}`,
    declaredTypes: entityTypes,
    annotationRanges: (at, entity) =>
      prose.marksOf(at.sentenceIndex, entity).map(({ annotation }) => rangeOfLine(annotation.line)),
    plan: (changes) => planStandoff(changes, editable),
    planRange: (range, type) => planStandoffRange(range, type, standoff),
    typeRanges: (type) => spanLines.filter((line) => line.type.text === type).map((line) => line.type),
    extras: () => ({
      "event triggers": spans.length - entities.length,
      ...Object.fromEntries(countEach(parsed.annotations.flatMap(({ id }) => OTHER_KINDS[id.text[0]!] ?? []))),
    }),
    configuration,
    annotations: parsed.annotations,
    spans,
  };
}
