/** Does a model find the same in raw text as in a corpus's own tokens? Scores its outermost entities on both. */
import { execFileSync } from "node:child_process";
import { alignColumns, percent } from "../../server/src/cli/columns";
import { sentencesOf } from "../../server/src/corpus/document";
import { outermost } from "../../server/src/corpus/nesting";
import type { Entity } from "../../server/src/corpus/span";
import { readCorpus } from "../../server/src/formats/readCorpus";
import { asRawText, LAYOUTS } from "./asRawText";

const [model, path] = process.argv.slice(2);
if (!model || !path) throw new Error("Usage: npm run bench:text -- RUN FILE, where FILE is an ASCII column file");

interface Line {
  readonly doc_id: string;
  readonly entities: readonly (Entity & { text: string; start_char: number; end_char: number })[];
}

function predict(source: string, input?: string): Line[] {
  const command = ["dist/cli.js", "predict", source, "--model", model!, "--device", "cpu"];
  const printed = execFileSync(process.execPath, command, { input, encoding: "utf8", maxBuffer: Infinity });
  return printed
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Line);
}

function row(
  name: string,
  gold: readonly string[],
  predicted: readonly string[],
  lines: readonly Line[],
): (string | number)[] {
  const wanted = new Set(gold);
  const right = predicted.filter((key) => wanted.has(key)).length;
  const abbreviated = lines.flatMap(({ entities }) => outermost(entities)).filter(({ text }) => text === "U.S.");
  return [name, percent((2 * right) / (gold.length + predicted.length)), abbreviated.length];
}

const { documents } = readCorpus([path]);
const inTokens = (sentences: readonly { readonly entities: readonly Entity[] }[]): string[] =>
  sentences.flatMap(({ entities }, index) =>
    outermost(entities).map(({ start, end, type }) => `${index} ${start} ${end} ${type}`),
  );
const tokenised = predict(path);

const rows = LAYOUTS.map((layout) => {
  const texts = documents.map((document) => asRawText(document, layout));
  const lines = predict("-", texts.map(({ text }, id) => `${JSON.stringify({ id, text })}\n`).join(""));
  const gold = texts.flatMap(({ entities }, id) => entities.map((entity) => `${id} ${entity}`));
  const predicted = lines.flatMap(({ doc_id, entities }) =>
    outermost(entities).map(({ start_char, end_char, type }) => `${doc_id} ${start_char} ${end_char} ${type}`),
  );
  return row(`Text, ${layout}`, gold, predicted, lines);
});
const baseline = row("The corpus's tokens", inTokens(sentencesOf(documents)), inTokens(tokenised), tokenised);
console.log(alignColumns([["", "Outer F1", '"U.S." found'], baseline, ...rows]));
