/** The commonest case endings of Slavic nouns and adjectives, in both scripts, and the Germanic plural and genitive. */
const ENDING = new RegExp(
  `(?<=\\p{L}{3})(${[
    "[аеиоуыэюяіїєйь]+(ми|го|му|м|х|в)?",
    "ът|ата|ията",
    "[aeiouyąęáéěíóůý]+(mi|go|ho|mu|wi|vi|ch|m|w|j)?",
    "e?s",
  ].join("|")})$`,
  "u",
);

/**
 * A key that most inflected and recased forms of a word share: Anglia, Anglii and ANGLIĄ all give `angl`.
 * It is crude on purpose. It needs no language to be named, and the lexicon measures how far each key can be trusted.
 */
export function stem(word: string): string {
  return word.toLowerCase().replace(ENDING, "");
}
