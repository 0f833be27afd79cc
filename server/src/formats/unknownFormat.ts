import { basename } from "node:path";
import { messageOf, UserError } from "../base/errors";
import { detectLayout } from "./conll/layout";
import { entriesOf, startsLikeJson, valueOf } from "./jsonl/entries";
import { jsonContentOf } from "./jsonl/read";
import { PiecedText } from "./piecedText";
import { isBlank } from "./text";
import { quote } from "./wording";

export const SUPPORTED =
  "Nestling reads column files with entity tags (CoNLL, CSV), BRAT, BSNLP, PubTator, WebAnno and JSON: docs/formats.md lists the layouts. If it is one of these, name it with --format.";

const HEAD_LENGTH = 20_000;

/** Files that may show tags as examples or settings, and are never a corpus. */
const NO_CORPUS =
  /^(?:readme|licen[cs]e|change(?:s|log))\b|\.(?:conf|cfg|ini|toml|ya?ml|md|rst|tex|log|py|ipynb|[cm]?[jt]s|sh|pl|java|r)$/i;

/** What labels look like in layouts that are not read. Each must occur twice, and `among` too. */
const SIGNS: readonly { readonly sign: RegExp; readonly among?: RegExp }[] = [
  {
    sign: /(?<![\p{L}\p{N}-])[BI][-_]\p{L}{2}[\p{L}_.-]*/gu,
    among: /(?:^|[\t,;|/"']| (?=O(?:$| O)))\s?O(?=$|[\s,;|"'\]])/gm,
  },
  { sign: /"+(?:start|begin)\w*"+: ?\d+/g, among: /"(?:labels?|(?:entity_)?type|tag)"+:/g },
  { sign: /^\d+,\d+(?:,\d+,\d+)? \p{L}[^\s|]*(?=\||\s*$)/gmu },
  { sign: /<(?:ENAMEX|NE|entity|cons|category|PER|LOC|ORG)\b[^<>]*>/gi },
  // Words with numbers for tags, most of them 0.
  { sign: /(?<=^\p{Lu}\S*[\t ])[1-9]\d?$/gmu, among: /^\p{Ll}+[\t ]0\r?\n\S+[\t ]0$/gmu },
  { sign: /^T\d+\t\S+ \d+ \d+/gm },
  { sign: /(?<=[\t|])(?:NER?|name|entity)=[^\s|]+/gi, among: /^\d+\t/gm },
];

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
  for (const { sign, among = sign } of SIGNS) {
    const [first, second] = head.matchAll(sign);
    if (!second || (head.match(among)?.length ?? 0) < 2) continue;
    return {
      message: `It seems to hold labels such as ${quote(first![0])}, in a layout that is not read. ${SUPPORTED}`,
      offset: first!.index,
    };
  }
  return undefined;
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
