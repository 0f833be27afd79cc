/** Slavic case endings and Bulgarian articles, in both scripts, and the Germanic plural and genitive. */
const ENDINGS = /(?<=\p{L}{3})(([аеиоуыэюяіїєйьъ](го|[мхвт])?)+|s?([aeiouyąęáéěíóůý](go|ho|ch|[mwvjs])?)+|s)$/u;

/** The vowel that Hamáček and Новичок lose before an ending. */
const FLEETING_VOWEL = /(?<=\p{L}{3})[eео](?=[kcкнц]$)/u;

/** Last consonants that an ending changes, as in Polska and Polsce, or Praha and Praze. */
const ALTERNATIONS: Record<string, string> = {
  c: "k",
  t: "k",
  ť: "k",
  dz: "g",
  z: "h",
  rz: "r",
  ř: "r",
  ń: "n",
  ň: "n",
};
const ALTERNATING = new RegExp(`(?<=\\p{L}{2})(${Object.keys(ALTERNATIONS).join("|")})$`, "u");

/** Matching `ENDINGS` is quadratic at worst, and no word is longer. */
const LONGEST_WORD = 50;

/**
 * A key that most inflected and recased forms of a word share: Anglia, Anglii and ANGLIĄ all give `angl`.
 * It is crude on purpose. It needs no language to be named, and the lexicon measures how far each key can be trusted.
 */
export function stem(word: string): string {
  if (word.length > LONGEST_WORD) return word;
  return word
    .toLowerCase()
    .replace(/(?<=\p{L}{2})dzie$/u, "d")
    .replace(ENDINGS, "")
    .replace(FLEETING_VOWEL, "")
    .replace(ALTERNATING, (consonant) => ALTERNATIONS[consonant]!);
}
