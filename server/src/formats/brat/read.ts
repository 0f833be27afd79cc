import { countEach } from "../../base/collections";
import type { AnnotatedFile, Fix, Problem } from "../annotatedFile";
import { stemOf } from "../fileNames";
import type { FileSource, Pair } from "../files";
import { refuseDeepNesting } from "../limits";
import { markProse } from "../prose";
import { rangeOfLine } from "../text";
import { readConfiguration, type BratConfiguration } from "./configuration";
import { isSpanLine, parseStandoff, type AnnotationLine } from "./lines";
import { describeCounting, detectCounting } from "./offsets";
import { planStandoff, planStandoffRange, type EditableStandoff } from "./plan";
import { lineProblems, repeatedEntities } from "./problems";
import { realigning, withRealigning } from "./realign";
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
  annotations(): readonly AnnotationLine[];
  /** Every `T` line that was found in the text: triggers and discontinuous entities too. */
  spans(): readonly LocatedSpan[];
}

export function isBratFile(file: AnnotatedFile): file is BratFile {
  return "configuration" in file;
}

/** The parsed lines take ten times the memory of their text, so only those of the files in use are kept. */
export function readBrat(pair: Pair, files: FileSource): BratFile {
  const { textPath, annotationPath } = pair;
  const configuration = readConfiguration(annotationPath, files);
  const parsed = heldWeakly(() => parsePair(pair, configuration));
  const { documents, offsets } = parsed();
  const realignment = (): Fix[] => realigning(parsed().lines.annotations.filter(isSpanLine), parsed());
  return {
    format: "brat",
    textPath,
    annotationPath,
    documents,
    problems: withRealigning(problemsOf(parsed()), realignment),
    realignment,
    assumed: `BRAT, offsets counted ${describeCounting(offsets.counting) || "in code points"}`,
    declaredTypes: configuration.entityTypes,
    annotationRanges: (at, entity) =>
      parsed()
        .prose.marksOf(at.sentenceIndex, entity)
        .map(({ annotation }) => rangeOfLine(annotation.line)),
    plan: (changes) => planStandoff(changes, parsed()),
    planRange: (range, type, resized) => planStandoffRange(range, type, resized, parsed()),
    typeRanges: (name) =>
      parseStandoff(pair.annotations.text)
        .annotations.filter(isSpanLine)
        .flatMap(({ type }) => (type.text === name ? type : [])),
    extras: () => extrasOf(parsed()),
    configuration,
    annotations: () => parsed().lines.annotations,
    spans: () => parsed().spans,
  };
}

interface ParsedPair extends EditableStandoff {
  readonly lines: ReturnType<typeof parseStandoff>;
  readonly spans: readonly LocatedSpan[];
  /** The spans that are no triggers. */
  readonly entities: readonly LocatedSpan[];
  readonly spanProblems: readonly Problem[];
}

function parsePair(pair: Pair, configuration: BratConfiguration): ParsedPair {
  const { annotationPath: path } = pair;
  const { text } = pair.annotations;
  const lines = parseStandoff(text);
  const spanLines = lines.annotations.filter(isSpanLine);
  const quotations = spanLines.map(({ span }) => ({ fragments: span.fragments, text: span.quoted.text }));
  const standoff = { path, text, offsets: detectCounting(pair.prose, quotations) };
  const outcomes = spanLines.map((annotation) => locate(annotation, standoff));
  const spans = outcomes.flatMap(({ located }) => located ?? []);
  refuseDeepNesting(spans.flatMap((span) => span.fragments.map(({ from, to }) => ({ start: from, end: to }))));

  const eventTypes = new Set([...configuration.eventTypes].filter((type) => !configuration.entityTypes.has(type)));
  const triggers = new Set(lines.annotations.map(({ id, references }) => id.text[0] === "E" && references[0]!.text));
  const entities = spans.filter(({ annotation, type }) => !triggers.has(annotation.id.text) && !eventTypes.has(type));
  const prose = markProse(pair.prose.text, entities);
  const documents = [{ id: stemOf(path), sentences: prose.sentences, prose: pair.prose.text }];
  const references = new References(lines.annotations);
  const spanProblems = outcomes.flatMap(({ problem }) => problem ?? []);
  return { ...standoff, documents, prose, references, eventTypes, lines, spans, entities, spanProblems };
}

function problemsOf(parsed: ParsedPair): Problem[] {
  const { lines, references, spans, entities, spanProblems } = parsed;
  return [
    ...lineProblems(lines, references, parsed),
    ...spanProblems,
    ...countingProblem(spans, parsed),
    ...repeatedEntities(entities, references, parsed),
  ];
}

function extrasOf({ lines, spans, entities }: ParsedPair): Record<string, number> {
  return {
    "event triggers": spans.length - entities.length,
    ...Object.fromEntries(countEach(lines.annotations.flatMap(({ id }) => OTHER_KINDS[id.text[0]!] ?? []))),
  };
}

/** Computes a value again if the garbage collector has taken it since it was last asked for. */
function heldWeakly<Value extends object>(compute: () => Value): () => Value {
  let held: WeakRef<Value> | undefined;
  return () => {
    let value = held?.deref();
    if (!value) held = new WeakRef((value = compute()));
    return value;
  };
}
