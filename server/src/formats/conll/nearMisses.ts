import type { PiecedText } from "../piecedText";
import type { Layout } from "./layout";

const HEAD_LENGTH = 20_000;

/** Ways of writing tagged tokens that are not read, since a guess would change words or types unnoticed. */
const nearMisses: [RegExp, string][] = [
  [/\t"[BI]-\w[^"\s]*"/, "Its cells are in quotes, as a spreadsheet saves them. Save it with tabs and no quotes."],
  [
    /[^\s,;][,;]"?[BI]-\w[^\s,;]*(?:[,;]|$)/m,
    "Its columns are separated by commas or semicolons. Save it with tabs and no quotes.",
  ],
  [/\s(?:B[_.]\p{L}+|\p{L}{2,}[-_.]B)$/mu, "Its tags are spelled like B_LOC or LOC-B. Respell them as B-LOC."],
];

/** Why a file that looks tagged has no column of entity tags, if that can be told. */
export function whyNoTags(text: string | PiecedText, { ignored }: Layout): string | undefined {
  if (ignored.length > 0) return `Its tags are not those of entities: ${ignored.join(", ")}.`;
  const head = text.slice(0, HEAD_LENGTH);
  return nearMisses.find(([sign]) => sign.test(head))?.[1];
}
