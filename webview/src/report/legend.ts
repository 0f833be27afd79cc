import { dot, text, type Markish, type SymbolName } from "@observablehq/plot";

export interface Series {
  readonly title: string;
  readonly colour: string;
  /** So that series differ by more than colour. */
  readonly symbol: SymbolName;
}

const SYMBOLS: readonly SymbolName[] = ["circle", "square", "triangle", "diamond", "star", "cross", "wye"];
const COLOURS = 8;
const LINE_HEIGHT = 17;
const LETTER_WIDTH = 6.2;

export function nthSeries(index: number, title: string): Series {
  return { title, colour: `var(--series-${index % COLOURS})`, symbol: SYMBOLS[index % SYMBOLS.length]! };
}

/** A legend in the top margin of the drawing itself, so that a saved chart has it too. */
export function legend(series: readonly Series[], width: number): { marks: Markish[]; marginTop: number } {
  let [left, line] = [0, 0];
  const placed = series.map((each) => {
    const length = 26 + LETTER_WIDTH * each.title.length;
    if (left > 0 && left + length > width) [left, line] = [0, line + 1];
    left += length;
    return { ...each, dx: left - length, line };
  });
  const marginTop = (line + 1) * LINE_HEIGHT + 14;
  const marks = placed.flatMap(({ title, colour, symbol, dx, line }) => {
    const place = { frameAnchor: "top-left", dy: 10 + line * LINE_HEIGHT - marginTop } as const;
    return [
      dot([0], { ...place, dx: dx + 4, fill: colour, symbol, r: 3.5 }),
      text([title], { ...place, dx: dx + 13, lineAnchor: "middle" }),
    ];
  });
  return { marks, marginTop };
}
