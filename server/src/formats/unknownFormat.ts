import { basename } from "node:path";
import { messageOf, UserError } from "../base/errors";
import { detectLayout } from "./conll/layout";
import { entriesOf, startsLikeJson, valueIfAny, valueOf } from "./jsonl/entries";
import { jsonContentOf } from "./jsonl/read";
import { labelKeyIn } from "./jsonl/unknownShapes";
import { labelSignIn } from "./labelSigns";
import { PiecedText } from "./piecedText";
import { isBlank } from "./text";
import { quote } from "./wording";

export const SUPPORTED =
  "Nestling reads column files with entity tags (CoNLL, CSV), BRAT, BSNLP, PubTator, WebAnno and JSON: docs/formats.md lists the layouts. If it is one of these, name it with --format.";

const HEAD_LENGTH = 20_000;

/** Files that may show tags as examples or settings, and are never a corpus. */
const NO_CORPUS =
  /^(?:readme|guidelines?|licen[cs]e|change(?:s|log))\b|\.(?:conf|cfg|ini|toml|ya?ml|md|rst|tex|log|py|ipynb|[cm]?[jt]s|sh|pl|java|r)$/i;

export function isNoCorpus(path: string): boolean {
  return NO_CORPUS.test(basename(path));
}

/** What a file seems to hold that no reader takes, in a sentence, and where. */
export function unreadLabelsIn(text: string): { message: string; offset: number } | undefined {
  const head = text.slice(0, HEAD_LENGTH);
  if (/^(?:[ -~]\0){4}|^(?:\0[ -~]){4}|\0[\t ]\0O\0\r?\0?\n/.test(head)) {
    return {
      message:
        "It has zero bytes between its letters, as UTF-16 without a byte-order mark does. Name its encoding with --encoding utf-16le.",
      offset: 0,
    };
  }
  const { ignored, labelColumns } = detectLayout(PiecedText.of(head));
  if (labelColumns.length === 0 && ignored.length > 0) return undefined;
  const found = (what: string, offset: number): { message: string; offset: number } => ({
    message: `It seems to hold labels ${what}, in a layout that is not read. ${SUPPORTED}`,
    offset,
  });
  for (const { from, to } of startsLikeJson(text) ? entriesOf(text) : []) {
    if (from > HEAD_LENGTH) break;
    const key = labelKeyIn(valueIfAny(text.slice(from, to)));
    if (key !== undefined) return found(`under ${quote(key)}`, from);
  }
  const sign = labelSignIn(head);
  return sign && found(`such as ${quote(sign[0])}`, sign.index);
}

/** The refusal of a file that was not recognised, with the cause where that can be told. */
export function unknownFormat(path: string, text: string): UserError {
  if (isBlank(text)) return new UserError(`${path} is empty.`, "Check whatever wrote it.");
  if (jsonContentOf(text) === "text") {
    return new UserError(
      `${path} holds texts, but no labels under a key such as "entities".`,
      '"nestling predict" can tag it.',
    );
  }
  const reasons = detectLayout(PiecedText.of(text)).ignored.map(({ reason }) => reason);
  const cause = startsLikeJson(text)
    ? whyNoRecords(text)
    : reasons.length > 0
      ? `Its tags are not those of entities: ${reasons.join(", ")}.`
      : "No column holds tags such as B-LOC.";
  return new UserError(`${path} is in no format that Nestling knows.`, `${cause} ${SUPPORTED}`);
}

function whyNoRecords(text: string): string {
  const [first] = entriesOf(text);
  try {
    if (first) valueOf(text.slice(first.from, first.to));
    return 'It has no record with "tokens" or "text".';
  } catch (error) {
    return `It is not JSON: ${messageOf(error)}.`;
  }
}
