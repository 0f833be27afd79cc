import fc from "fast-check";
import { expect, test } from "vitest";
import { outermost } from "../../server/src/corpus/nesting";
import { schemeNames } from "../../server/src/corpus/schemes";
import { distinctEntities, overlaps, sameEntity } from "../../server/src/corpus/span";
import type { AnnotatedFile, Change } from "../../server/src/formats/annotatedFile";
import { convert, type ConvertOptions } from "../../server/src/formats/convert/convert";
import { readCorpus } from "../../server/src/formats/readCorpus";
import { applyEdits } from "../../server/src/formats/text";
import { brat, bsnlp, changed, conll, entitiesIn, inMemory, open, pathOf, sentencesIn } from "./support";

const settings = { seed: 20240607, numRuns: Number(process.env.NESTLING_PROPERTY_RUNS ?? 200) };

const pieces = [
  "\n",
  "\n",
  "\r\n",
  "\r",
  "\t",
  "\t",
  " ",
  " ",
  "O",
  "B-LOC",
  "I-LOC",
  "E-X",
  "|",
  "#",
  "-DOCSTART-",
  "T1",
  "T2",
  "R1",
  "E1",
  "*",
  "In",
  "Arg1:T1",
  "LOC",
  "0",
  "3",
  "12",
  ";",
  "(",
  ")",
  "(ORG*",
  "NE=",
  "Oslo",
  "🚢",
  "\uFEFF",
  "\u200B",
  "\u2028",
  "\u0301",
  '{"tokens":["a"]',
  ',"entities":[',
  "]}",
  "}",
  "word",
  "tag",
  "pl-1",
  "T1\tLOC 0 4\tOslo\n",
  "Oslo\tOslo\tLOC\t1\n",
  "Oslo\tB-LOC\n",
];
const noise = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((parts) => parts.join("")),
  },
  fc.string({ unit: "binary" }),
);

test("no text makes a reader throw, and every fix can be applied", () => {
  fc.assert(
    fc.property(noise, noise, fc.uint8Array(), (a, b, bytes) => {
      const [text, other] = [a.replace(/^\uFEFF+/, ""), `Oslo ${b}`];
      const files = [
        conll(text),
        open({ dev: text }),
        open({ a: text }, { format: "jsonl" }),
        brat(other, text),
        brat(other, "T1\tLOC 0 4\tOslo", {
          "annotation.conf": `[relations]\n${text}`,
          "visual.conf": `[drawing]\n${text}`,
        }),
        bsnlp(other, text),
        open({ "raw/a.txt": other, "ner/a.tsv": `0\t4\t${text}` }),
      ];
      for (const [index, file] of files.entries()) {
        for (const fix of file?.problems.flatMap((problem) => problem.fixes) ?? []) {
          expect(() => applyEdits(index === 6 ? `0\t4\t${text}` : text, fix.edits)).not.toThrow();
        }
      }
      expect(conll(Buffer.from(bytes)).format).toBe("conll");
    }),
    settings,
  );
});

test("reading a column file again after any edit equals reading it afresh", () => {
  const rows = fc.array(
    fc.constantFrom("a O\n", "b B-LOC\n", "c I-LOC\r\n", "\n", "\r\n", " \n", "\r", "-DOCSTART- O\n"),
    { maxLength: 40, size: "max" },
  );
  const typed = fc.constantFrom("", "\n", "\n\n", "\r", " ", "x", "d B-ORG\n\n");
  fc.assert(
    fc.property(rows, fc.nat(200), fc.nat(12), typed, (parts, at, deleted, newText) => {
      const before = parts.join("");
      const after = before.slice(0, at) + newText + before.slice(at + deleted);
      const [again, afresh] = [conll(after, { previous: conll(before) }), conll(after)];
      expect([again.documents, again.problems]).toEqual([afresh.documents, afresh.problems]);
    }),
    settings,
  );
});

const WORDS = ["Turku", "port", "Łódź", "🚢", "#", '"', "7", "O", "Ines", "東"];
const spanIn = (length: number) =>
  fc
    .record({ start: fc.nat(length - 1), width: fc.integer({ min: 1, max: 4 }), type: fc.constantFrom("LOC", "ORG") })
    .map(({ start, width, type }) => ({ start, end: Math.min(length, start + width), type }));
const sentence = fc
  .array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 7 })
  .chain((tokens) =>
    fc.record({
      tokens: fc.constant(tokens),
      entities: fc.array(spanIn(tokens.length), { maxLength: 4 }).map(distinctEntities),
      extra: spanIn(tokens.length),
    }),
  );
const corpus = fc.array(sentence, { minLength: 1, maxLength: 3 });
const asFile = (sentences: readonly object[]) =>
  open({ "a.jsonl": sentences.map((record) => JSON.stringify(record)).join("\n") });

/** How a file may have been saved. */
const saving = fc
  .record({ lineEnds: fc.constantFrom(["\n"], ["\r\n"], ["\n", "\r\n"]), isClosed: fc.boolean() })
  .map(({ lineEnds, isClosed }) => (text: string) => {
    let count = 0;
    return (isClosed ? text : text.trimEnd()).replaceAll("\n", () => lineEnds[count++ % lineEnds.length]!);
  });

const labelsOf = (file: AnnotatedFile) => sentencesIn(file).map(({ entities }) => entities);

/** Accepts, reads again, deletes. Returns the text in between. */
function acceptThenDelete(read: (text: string) => AnnotatedFile, before: string, change: Change) {
  const file = read(before);
  const present = sentencesIn(file)[0]!.entities;
  const plan = file.plan([change]);
  fc.pre(
    plan.unheld.length === 0 &&
      plan.warnings.length === 0 &&
      !present.some((entity) => sameEntity(entity, change.entity)),
  );
  const after = applyEdits(before, plan.edits);
  expect(labelsOf(read(after))).toEqual(labelsOf(file).with(0, distinctEntities([...present, change.entity])));
  expect(changed(read(after), after, { ...change, kind: "remove" })).toBe(before);
  return after;
}

const accepting = (entity: Change["entity"]): Change => ({
  kind: "add",
  at: { documentIndex: 0, sentenceIndex: 0 },
  entity,
});
const style = fc.record({
  scheme: fc.constantFrom(...schemeNames),
  layers: fc.constantFrom("pipes" as const, "columns" as const),
});

test("in columns an accept changes only its own lines, and deleting it restores the bytes", () => {
  const order = fc.constantFrom("outer-first" as const, "inner-first" as const);
  fc.assert(
    fc.property(corpus, style, order, saving, (sentences, { scheme, layers }, order, save) => {
      const read = (text: string) => conll(text, { columns: () => ({ scheme, order }) });
      // Built by accepts, so that the layers are in the order that the file claims.
      const empty = sentences
        .map(({ tokens }) => tokens.map((token) => `${token}\tO${layers === "columns" ? "\tO\tO" : ""}\n`).join(""))
        .join("\n");
      const labels = sentences.flatMap(({ entities }, sentenceIndex) =>
        entities.map((entity) => ({ ...accepting(entity), at: { documentIndex: 0, sentenceIndex } })),
      );
      const before = save(applyEdits(empty, read(empty).plan(labels).edits));
      const { extra } = sentences[0]!;
      const after = acceptThenDelete(read, before, accepting(extra));

      // A tag may also change on entities that make way for the new one, and on the token after them.
      const moved = [extra, ...sentencesIn(read(before))[0]!.entities.filter((entity) => overlaps(entity, extra))];
      const mayChange = (line: number) => moved.some(({ start, end }) => start <= line && line <= end);
      const untouched = (text: string) => text.split("\n").filter((_, line) => !mayChange(line));
      expect(untouched(after)).toEqual(untouched(before));
    }),
    { ...settings, numRuns: 3 * settings.numRuns },
  );
});

test("in BRAT an accept appends one line, and deleting it restores the bytes", () => {
  fc.assert(
    fc.property(sentence, saving, (record, save) => {
      const files = convert([asFile([record])], { to: "brat" }).output as Map<string, string>;
      const before = save(files.get("a.jsonl.ann")!);
      const after = acceptThenDelete((ann) => brat(files.get("a.jsonl.txt")!, ann), before, accepting(record.extra));
      expect(after.startsWith(before)).toBe(true);
      expect(after.slice(before.length).trim()).toMatch(/^T\d+\t[^\r\n]+$/);
    }),
    settings,
  );
});

test("in BSNLP an accept adds one row, and deleting it restores the bytes", () => {
  fc.assert(
    fc.property(sentence, saving, ({ tokens, entities, extra }, save) => {
      const words = tokens.map((_, index) => `Name${index}`);
      const rows = entities.map(({ start, end, type }) => `${words.slice(start, end).join(" ")}\tx\t${type}\t1\n`);
      const before = save(`pl-1\n${rows.join("")}`);
      const after = acceptThenDelete((list) => bsnlp(words.join(" "), list), before, accepting(extra));
      expect(after.split(/\r?\n/).filter((line) => !line.includes(`${extra.type}-Name`))).toEqual(
        before.split(/\r?\n/),
      );
    }),
    settings,
  );
});

function thereAndBack(file: AnnotatedFile, options: ConvertOptions) {
  const { output, losses } = convert([file], options);
  const contents = typeof output === "string" ? { [`b.${options.to}`]: output } : Object.fromEntries(output);
  const there = readCorpus([pathOf(".")], { files: inMemory(contents) });
  return { back: open({ "c.jsonl": convert(there.files, { to: "jsonl" }).output as string }), losses: losses.counts };
}

test("conversion there and back keeps the entities, or counts a loss", () => {
  fc.assert(
    fc.property(
      corpus,
      style,
      fc.constantFrom("conll", "conll", "brat", "bsnlp", "jsonl"),
      (sentences, columns, to) => {
        const file = asFile(sentences);
        const { back, losses } = thereAndBack(file, { to, ...columns });
        const mayLose = to === "bsnlp" || (to === "conll" && columns.scheme === "IO");
        if (!mayLose) expect([...losses]).toEqual([]);
        if (losses.size === 0) expect(entitiesIn(back)).toEqual(entitiesIn(file));
        if (to === "bsnlp") {
          const nested = sentences.reduce((sum, { entities }) => sum + entities.length - outermost(entities).length, 0);
          expect(losses.get("nested entities") ?? 0).toBe(nested);
        }
      },
    ),
    { ...settings, numRuns: 2 * settings.numRuns },
  );
});
