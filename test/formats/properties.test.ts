import fc from "fast-check";
import { expect, test } from "vitest";
import { outermost } from "../../server/src/corpus/nesting";
import { schemeNames } from "../../server/src/corpus/schemes";
import { crosses, distinctEntities, overlaps, sameEntity } from "../../server/src/corpus/span";
import type { AnnotatedFile, Change } from "../../server/src/formats/annotatedFile";
import { convert, targetNames, type ConvertOptions } from "../../server/src/formats/convert/convert";
import { decode } from "../../server/src/formats/encoding";
import { readCorpus } from "../../server/src/formats/readCorpus";
import { applyEdits } from "../../server/src/formats/text";
import { damaged, fuzzing } from "../support/fuzzing";
import {
  add,
  brat,
  bsnlp,
  changed,
  conll,
  entitiesIn,
  inMemory,
  open,
  pathOf,
  remove,
  sentencesIn,
  type Contents,
} from "./support";

const pieces = [
  ...["\n", "\n", "\r\n", "\r", "\t", "\t", " ", " ", "🚢", "\uFEFF", "\u200B", "\u2028", "\u0301", "\u00A0"],
  ..."O B-LOC I-LOC E-X | # -DOCSTART- ( ) (ORG* NE= word tag Oslo pl-1".split(" "),
  ..."T1 T2 R1 E1 * In Arg1:T1 LOC 0 3 12 ;".split(" "),
  ...['{"tokens":["a"]', ',"entities":[', "]}", "}"],
  ...["T1\tLOC 0 4\tOslo\n", "Oslo\tOslo\tLOC\t1\n", "Oslo\tB-LOC\n"],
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
    fuzzing,
  );
});

const prose = "Oslo Bank merged.\r\nIt left 🚢 Oslo.";
const validFiles: [string, string, Contents?][] = [
  [
    "a.conll",
    "-DOCSTART- -X- O\n\nOslo NNP I-ORG|B-LOC\nBank NNP I-ORG\nRiga NNP B-ORG\n\nleft VB O\nOslo NNP I-LOC\n",
  ],
  ["a.conll", "sentence\tword\ttag\tinner\n1\tOslo\tB-ORG\tS-LOC\n1\tBank\tE-ORG\tO\n2\tleft\tO\tO\n"],
  [
    "a.conll",
    "# newdoc id = a\n1-2\tim\t_\t_\n1\tin\tX\t_\n2\tOslo\tX\tSpaceAfter=No|NE=B-LOC\n3\tBank\tX\tNE=I-LOC\n",
  ],
  ["a.conll", "a 0 0 Oslo NN (S* - - - - (ORG(LOC) -\na 0 1 Bank NN *) - - - - *) -\na 0 2 left VB * - - - - * -\n"],
  ["a.conll", "#FORMAT=WebAnno TSV 3.3\n#T_SP=Entity|value\n\n1-1\t0-4\tOslo\tORG[1]|LOC\n1-2\t5-9\tBank\tORG[1]\n"],
  [
    "a.ann",
    "T1\tORG 0 9\tOslo Bank\nT2\tLOC 0 4;29 33\tOslo Oslo\nT3\tMerge 10 16\tmerged\nE1\tMerge:T3 Org:T1\n*\tEquiv T1 T2\n",
    { "a.txt": prose },
  ],
  ["a.out", "1\nOslo Bank\tOslo Bank\tORG\t1\nOslo\tOslo\tLOC\t2\n", { "a.txt": `1\nen\n\n\n${prose}` }],
  ["ner/a.tsv", "0\t9\tOslo Bank\tx\tORG\t1\n0\t4\tOslo\tx\tLOC\t2\n", { "raw/a.txt": prose }],
  ["a.jsonl", '{"tokens":["Oslo","Bank"],"entities":[[0,2,"ORG"]]}\n{"text":"Oslo Bank","label":[[0,4,"LOC"]]}\n'],
];

test.each(validFiles)("a damaged %s can still be read, mended, edited and converted (%#)", (name, valid, others) => {
  fc.assert(
    fc.property(damaged(valid, pieces), (content) => {
      const text = decode(Buffer.from(content)).text;
      const file = open({ [name]: content, ...others });
      if (!file) return;
      const changes = sentencesIn(file).length > 0 ? [add("PER", 0, 1)] : [];
      const [entity] = file.documents[0]?.sentences[0]?.entities ?? [];
      if (entity) changes.push(remove(entity.type, entity.start, entity.end));
      const plans = [...file.problems.flatMap(({ fixes }) => fixes), ...changes.map((change) => file.plan([change]))];
      for (const { edits } of plans) open({ [name]: applyEdits(text, edits), ...others });
      for (const to of targetNames) convert([file], { to });
    }),
    fuzzing,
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
      const previous = conll(before);
      for (const sentence of sentencesIn(previous)) expect(sentence.tokenRanges).toHaveLength(sentence.tokens.length);
      const [again, afresh] = [conll(after, { previous }), conll(after)];
      expect([again.documents, again.problems, again.assumed]).toEqual([
        afresh.documents,
        afresh.problems,
        afresh.assumed,
      ]);
    }),
    fuzzing,
  );
});

test("so does reading it after each of many edits, which leave most of it as it was", () => {
  const blocks = ["a O\nb B-LOC\n\n", "c B-ORG|B-LOC\nd I-ORG\n\n", "e I-PER\nf ?\n\n", "-DOCSTART- O\n\n"];
  const file = fc.array(fc.constantFrom(...blocks), { minLength: 8, maxLength: 20 });
  const edit = fc.tuple(fc.nat(300), fc.nat(3), fc.constantFrom("", "x", "\n", "\n\n", ...blocks));
  fc.assert(
    fc.property(file, fc.array(edit, { minLength: 2, maxLength: 6 }), (parts, edits) => {
      let text = parts.join("");
      let previous = conll(text);
      for (const [at, deleted, newText] of edits) {
        text = text.slice(0, at) + newText + text.slice(at + deleted);
        previous = conll(text, { previous });
        const { documents, problems, assumed } = conll(text);
        expect([previous.documents, previous.problems, previous.assumed]).toEqual([documents, problems, assumed]);
      }
    }),
    fuzzing,
  );
});

const WORDS = ["Turku", "port", "Łódź", "🚢", "#", '"', "7", "O", "Ines", "東"];
const spanIn = (length: number) =>
  fc
    .record({ start: fc.nat(length - 1), width: fc.integer({ min: 1, max: 4 }), type: fc.constantFrom("LOC", "ORG") })
    .map(({ start, width, type }) => ({ start, end: Math.min(length, start + width), type }));
const sentence = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 7 }).chain((tokens) =>
  fc.record({
    tokens: fc.constant(tokens),
    entities: fc.array(spanIn(tokens.length), { maxLength: 4 }).map(distinctEntities),
    extra: spanIn(tokens.length),
  }),
);
const corpus = fc.array(sentence, { minLength: 1, maxLength: 3 });
const asFile = (sentences: readonly object[]) =>
  open({ "a.jsonl": sentences.map((record) => JSON.stringify({ ...record, extra: undefined })).join("\n") });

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
    plan.refused.length === 0 &&
      plan.warnings.length === 0 &&
      !present.some((entity) => sameEntity(entity, change.entity)),
  );
  const after = applyEdits(before, plan.edits);
  expect(labelsOf(read(after))).toEqual(labelsOf(file).with(0, distinctEntities([...present, change.entity])));
  const restored = changed(read(after), after, { ...change, kind: "remove" });
  // Nothing says which of two crossing entities takes the earlier layer, so once moved they may come back swapped.
  const maySwap = file.format === "conll" && present.some((a) => present.some((b) => crosses(a, b)));
  if (maySwap) expect(labelsOf(read(restored))).toEqual(labelsOf(file));
  else expect(restored).toBe(before);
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
    { ...fuzzing, numRuns: 3 * fuzzing.numRuns },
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
    fuzzing,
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
    fuzzing,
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
    { ...fuzzing, numRuns: 2 * fuzzing.numRuns },
  );
});
