import type { Problem } from "../annotatedFile";
import { quote } from "../wording";
import type { SentenceRows } from "./block";
import type { PlacedBlock } from "./blocks";

/** Where more sentences than this start with a small letter, that is the corpus's habit. */
const ONE_IN = 5000;

/** Blank lines that seem to cut a sentence: no sign ends it above, as one does others, and a small letter follows. */
export function strayBlankLines(path: string, blocks: readonly PlacedBlock[]): Problem[] {
  const starts: number[] = [];
  for (let index = 0; index < blocks.length; index++) {
    if (blocks[index]!.block.startsSmall && starts.push(index) > 1 + blocks.length / ONE_IN) return [];
  }
  return starts.flatMap((index): Problem[] => {
    const [above, below] = [blocks[index - 1], blocks[index]!];
    const word = lastTokenOf(above);
    const { tokens } = below.block.items[0] as SentenceRows;
    const hasFullStops = blocks.slice(index, index + 10).some((placed) => /^[.!?]$/.test(lastTokenOf(placed)));
    if (!/^[\p{L},]+$/u.test(word) || !hasFullStops) return [];
    const range = { from: above!.offset + above!.block.text.length, to: below.offset };
    const message = `This blank line ends a sentence between ${quote(word)} and ${quote(tokens[0]!)}. If they are one sentence, delete it.`;
    const fixes = [{ title: "Join the sentences", path, edits: [{ range, newText: "" }] }];
    return [{ path, range, severity: "warning", code: "stray-blank-line", message, fixes }];
  });
}

function lastTokenOf(placed: PlacedBlock | undefined): string {
  const last = placed?.block.items.at(-1);
  return last && "tokens" in last ? last.tokens.at(-1)! : "";
}
