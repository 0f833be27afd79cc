import { decodeNested } from "../corpus/decoding";
import { outermost } from "../corpus/nesting";
import { overlaps, type ScoredEntity } from "../corpus/span";
import { isOpen, type DecidedSentence, type Selection } from "./ranker";

/** Annotators are right more often than a model, so it must be this sure before it contradicts them. */
const CONTRADICTING_PROBABILITY = 0.9;

/**
 * The outermost entities that a model finds where nothing is labelled.
 * @param isAnnotated Whether somebody has labelled the file, and would be contradicted.
 */
export function missedEntities(sentence: DecidedSentence, selection: Selection, isAnnotated: boolean): ScoredEntity[] {
  const least = Math.max(selection.threshold ?? 0, isAnnotated ? CONTRADICTING_PROBABILITY : 0);
  const open = (selection.predictions ?? []).filter(
    (prediction) =>
      prediction.logOdds > 0 &&
      prediction.probability >= least &&
      !sentence.entities.some((label) => overlaps(label, prediction)) &&
      isOpen(prediction, sentence),
  );
  return open.length === 0 ? [] : outermost(decodeNested(open));
}
