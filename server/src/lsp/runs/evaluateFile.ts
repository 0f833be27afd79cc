import { basename } from "node:path";
import { UserError } from "../../base/errors";
import { isAtOrUnder } from "../../base/paths";
import { readLabels } from "../../project/read";
import { Workspace } from "../../project/workspace";
import type { Entity } from "../../corpus/span";
import type { AnnotatedFile } from "../../formats/annotatedFile";
import type { FileEvaluation } from "../../protocol/report";
import type { RunSettings } from "../../protocol/runs";
import type { FileQuestion } from "../../protocol/runsPanel";
import { listErrors } from "../../report/errors";
import { evaluate, inTokensOf } from "../../report/evaluation";
import type { ReporterTools } from "../../report/reporter";
import type { Lexicon } from "../../ranking/lexicon";
import { decoderOf } from "../../runs/ranking";
import { readRunLexicon } from "../../runs/results";
import { readStoredRun } from "../../runs/store";
import { isPartlyReviewed } from "../../runs/supervision";
import { outermost } from "../../corpus/nesting";
import { renamed } from "../../runs/tagset";
import { align } from "../../scoring/alignment";
import type { Comparison } from "../../scoring/nested";
import { placesOf } from "../../project/places";
import type { Service } from "../service";

/** What is scored against a file's labels. */
interface Rival {
  readonly name: string;
  /** For each sentence of the file. */
  readonly predicted: readonly (readonly Entity[])[];
  /** What to score, where `predicted` had to be rounded to the file's tokens. */
  readonly exact?: readonly Comparison[];
  /** A run is scored as it was trained: on its names for the types, and on its target types alone. */
  readonly tagset?: Pick<RunSettings, "rename" | "types">;
  readonly warnings: readonly string[];
  readonly lexicon?: Lexicon;
}

/** Takes the file as the editor has it, saved or not. */
export async function evaluateFile(
  { path, against }: FileQuestion,
  service: Service,
  tools: ReporterTools,
): Promise<FileEvaluation> {
  const file = readLabels([path], {}, new Workspace({ files: service.buffers })).files[0]!;
  const places = placesOf(file);
  if (places.every(({ sentence }) => sentence.entities.length === 0)) {
    throw new UserError(`${basename(path)} has no labels to score against.`, "Open a labelled file.");
  }
  const rival = against === undefined ? await activeModel(file, service, tools) : annotation(file, against, service);
  const isPartial = isPartlyReviewed(places.map(({ at }) => file.labels.at(at)));
  const { rename, types: targets } = rival.tagset ?? {};
  const comparisons = places.map(({ document, at: { sentenceIndex }, sentence: { tokens, entities } }, index) => ({
    path: file.textPath,
    documentId: document.id,
    sentenceIndex,
    tokens,
    gold: renamed(isPartial ? outermost(entities) : entities, rename).filter(
      ({ type }) => targets?.includes(type) ?? true,
    ),
    predicted: rival.predicted[index]!,
  }));
  const { scores, types } = evaluate(rival.exact ?? comparisons);
  const errors = listErrors(comparisons, rival.lexicon);
  const flat = `This file has ${isPartial ? "only some of its" : "no"} inner labels, so its within and overall scores cannot be computed.`;
  const warnings = [...rival.warnings, ...(scores.within ? [] : [flat])];
  return { file: basename(path), against: rival.name, sentences: places.length, scores, types, errors, warnings };
}

async function activeModel(
  file: AnnotatedFile,
  { activeModel: directory }: Service,
  tools: ReporterTools,
): Promise<Rival> {
  if (directory === undefined) throw new UserError("No model is active.", "Train one, or make a run active.");
  const sentences = placesOf(file).map(({ sentence }) => sentence);
  const candidates = await tools.predict(directory, sentences);
  const decode = decoderOf(directory);
  const { settings } = readStoredRun(directory);
  const wasSeen = settings.train.some((part) =>
    [file.textPath, file.annotationPath].some((half) => isAtOrUnder(half, part)),
  );
  return {
    name: basename(directory),
    predicted: sentences.map(({ tokens }, index) => decode(tokens, candidates[index]!)),
    tagset: settings,
    warnings: wasSeen ? ["The model was trained on this file, so these scores flatter it."] : [],
    lexicon: readRunLexicon(directory),
  };
}

function annotation(file: AnnotatedFile, path: string, { buffers: files }: Service): Rival {
  const gold = { name: basename(file.textPath), documents: file.documents };
  const other = {
    name: basename(path),
    documents: readLabels([path], { acceptScored: true }, new Workspace({ files })).documents,
  };
  return { name: other.name, predicted: inTokensOf(gold, other), exact: align(gold, other), warnings: [] };
}
