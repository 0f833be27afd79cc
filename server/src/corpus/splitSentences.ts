/** Intl.Segmenter takes time in proportion to its whole input for every segment, so it is given pieces. */
const WINDOW = 2000;

/** Lines, where one that starts with a small letter carries on the one before, as in wrapped text. */
const PARAGRAPH_END = /(?:\r\n|\n|\r(?!\n))(?![ \t]{0,8}\p{Ll})|$/gu;

/** Unicode's rules break after these when a capital follows. */
const ABBREVIATION =
  /(?:^|[^\p{L}\p{M}])(?:\p{Lu}\p{M}*|Mrs?|Ms|[Dd]r|[Pp]rof|St|Mt|Gen|Gov|Sen|Rev|Capt|Col|Lt|vs|Fig|ul|im|tzw|tzv|np|św|sv|ул|им|св|проф)\s?\.\s*$/u;

let segmenter: Intl.Segmenter | undefined;

export function endsInAbbreviation(text: string): boolean {
  return ABBREVIATION.test(text.slice(-12));
}

/** The offsets at which sentences start, ascending. */
export function sentenceStarts(text: string, from = 0): number[] {
  const starts: number[] = [];
  for (let start = from; start < text.length;) {
    PARAGRAPH_END.lastIndex = start;
    const { index, 0: lineEnd } = PARAGRAPH_END.exec(text)!;
    starts.push(start);
    for (const offset of breaksIn(text.slice(start, index).replace(/[\r\n]/g, " "))) starts.push(start + offset);
    start = index + lineEnd.length;
  }
  return starts;
}

function* breaksIn(paragraph: string): Generator<number> {
  if (!/\p{Sentence_Terminal}./u.test(paragraph)) return;
  segmenter ??= new Intl.Segmenter("en", { granularity: "sentence" });
  for (let from = 0; from < paragraph.length;) {
    let last = from;
    for (const { index } of segmenter.segment(paragraph.slice(from, from + WINDOW))) {
      if (index === 0) continue;
      last = from + index;
      if (!endsInAbbreviation(paragraph.slice(0, last))) yield last;
    }
    if (from + WINDOW >= paragraph.length) return;
    // The window may have cut its last sentence short, so the next one starts there.
    from = last > from ? last : from + WINDOW - 10;
  }
}
