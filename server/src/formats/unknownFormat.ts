import { UserError } from "../base/errors";
import { detectLayout } from "./conll/layout";
import { whyNoTags } from "./conll/nearMisses";
import { PiecedText } from "./piecedText";
import { isBlank } from "./text";

export const SUPPORTED =
  "Nestling reads column files with entity tags (CoNLL), BRAT pairs, BSNLP pairs, and JSONL with one sentence a line. If it is one of these, name it with --format.";

/** The refusal of a file that was not recognised, with the cause where it is close to a format that would be. */
export function unknownFormat(path: string, text: string): UserError {
  if (isBlank(text)) return new UserError(`${path} is empty.`, "Check whatever wrote it.");
  if (/^\s*\[\s*\{/.test(text)) return new UserError(`${path} is one JSON array.`, SUPPORTED);
  const cause = whyNoTags(text, detectLayout(PiecedText.of(text)));
  return new UserError(`${path} is in no format that Nestling knows.`, cause ? `${cause} ${SUPPORTED}` : SUPPORTED);
}
