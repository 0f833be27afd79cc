import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sentencesOf } from "../../server/src/corpus/document";
import { entityKey } from "../../server/src/corpus/span";
import { UserError } from "../../server/src/base/errors";
import { changingRule, renamingType } from "../../server/src/editing/steps";
import { readLabels } from "../../server/src/project/read";
import { readDataset } from "../../server/src/runs/dataset";
import { brat, bsnlp, lines } from "../lsp/samples";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { conll, corpusBytes, openProject } from "../support/project";
import { sentence } from "../support/sentences";

const marked = [
  "[LOC Norway] votes",
  "The [ORG Bank of Norway] agreed with [PER Anna Berg]",
  "[ORG Norway Post] [ORG Oslo Post] merge",
];
const corpora = {
  CoNLL: {
    "a.conll": conll(...marked)
      .trimEnd()
      .replaceAll("\n", "\r\n"),
  },
  "irregular IOB1": {
    "a.conll": lines(
      "Norway I-LOC",
      "votes O",
      "",
      "a O",
      "Dutch B-MISC",
      "Open I-MISC",
      "Bank I-ORG",
      "of I-ORG",
      "Norway I-ORG",
      "",
      "Oslo I-LOC",
      "Riga I-PER",
    ),
  },
  BRAT: { ...brat, "a.ann": `${brat["a.ann"]}R1\tIn Arg1:T3 Arg2:T1\n` },
  BSNLP: bsnlp,
  JSONL: { "a.jsonl": lines(...marked.map((markup) => JSON.stringify(sentence(markup)))) },
};

const number = fc.nat(1000);
const kinds = [
  "add",
  "add",
  "reject",
  "delete",
  "retype",
  "answer",
  "answer",
  "rename",
  "rule",
  "takeBack",
  "undo",
  "restart",
];
const actions = fc.array(fc.tuple(fc.constantFrom(...kinds), number, number, number), { minLength: 4, maxLength: 12 });
const pick = (all, index) => all[index % all.length];
const TYPES = ["LOC", "ORG", "PER", "EVT"];

async function act(core, [kind, a, b, c]) {
  const { corpus, project, writer, workspace } = core;
  corpus.update();
  const { path, at, tokens, labels } = pick(corpus.sentences, a);
  const start = b % tokens.length;
  const entity = { start, end: Math.min(tokens.length, start + 1 + (c % 2)), type: pick(TYPES, c) };
  const label = pick(labels.entities, b);
  const rule = (...rulings) =>
    writer.apply(project, {
      doing: kind,
      rulings: rulings.map(([verdict, entity]) => ({ path, at, tokens, verdict, entity })),
    });
  if (kind === "add") return rule(["accept", entity]);
  if (kind === "reject") return rule(["reject", entity]);
  if (kind === "delete" && label) return rule(["reject", label]);
  if (kind === "retype" && label && label.type !== entity.type)
    return rule(["reject", label], ["accept", { ...label, type: entity.type }]);
  if (kind === "rename" && label && label.type !== entity.type)
    return writer.apply(project, renamingType(corpus, workspace.files, label.type, entity.type));
  if (kind === "rule")
    return writer.apply(
      project,
      changingRule(project, workspace.files, { type: entity.type, inside: "*", action: "drop" }),
    );
  if (kind === "undo") return core.undo();
  const decided = project.decisions.kept.filter(({ verdict }) => verdict !== "take-back");
  if (kind === "takeBack" && decided.length > 0) return core.takeBack(pick(decided, a).step);
  const question = kind === "answer" && core.next({ mode: pick(["queue", "cards", "blind"], a) });
  if (!question) return;
  const { outer } = question.examples[0];
  await core.answer(question, {
    accept: b % 2 === 0,
    inner: b % 2 ? [] : [{ ...entity, start: outer.start, end: outer.start + 1 }],
  });
}

const keysOf = (sentences) => sentences.map(({ entities }) => entities.map(entityKey));

test.each(Object.entries(corpora))(
  "%s: after any steps every reader sees the same labels, and undoing them all gives the original bytes",
  async (_, files) => {
    await fc.assert(
      fc.asyncProperty(actions, async (sequence) => {
        const folder = folderWith({ ...files, "nestling.json": '{ "version": 1 } // Mine\n' });
        const [original, first] = [corpusBytes(folder), keysOf(sentencesOf(readLabels([folder]).documents))];
        let core = await openProject(folder);
        for (const action of sequence) {
          if (action[0] === "restart") core = await openProject(folder);
          // A format may refuse a change, as long as it says so and nothing is changed.
          await act(core, action).catch((error) => error instanceof UserError || Promise.reject(error));
          core.corpus.update();
          const read = readLabels([folder]);
          expect(keysOf(core.corpus.sentences.map(({ labels }) => labels))).toEqual(
            keysOf(sentencesOf(read.documents)),
          );
          expect(read.notices).toEqual([]);
        }
        core = await openProject(folder);
        while (await core.undo());
        expect(corpusBytes(folder)).toEqual(original);
        expect(keysOf(sentencesOf(readLabels([folder]).documents))).toEqual(first);
      }),
      { seed: 1, endOnFailure: true, numRuns: Number(process.env.NESTLING_PROPERTY_RUNS ?? 15) },
    );
  },
);

test("every command and a run count an entity that only the log holds", async () => {
  const cwd = folderWith({ ...bsnlp, "dev.conll": conll("[LOC Oslo] waits") });
  await (await openProject(cwd, { paths: ["news"] })).decide("accept", "LOC Norway", "Bank");
  const run = async (...args: string[]) => (await nestling(args, { cwd })).stdout;
  await run("convert", "news", "--to", "jsonl", "--out", "all.jsonl");
  expect(
    [await run("stats", "news", "--json"), await run("stats", "all.jsonl", "--json")].map(
      (json) => JSON.parse(json).nested,
    ),
  ).toEqual([1, 1]);
  expect(JSON.parse(await run("evaluate", "--gold", "news", "--pred", "all.jsonl", "--json")).within).toMatchObject({
    gold: 1,
    f1: 1,
  });
  const { train } = readDataset({
    train: [join(cwd, "news")],
    dev: [join(cwd, "dev.conll")],
    supervision: "keep-inner",
  });
  expect(train.at(-1).entities).toHaveLength(2);
});

test('with nesting set to "column", an answer adds the column and reaches the corpus', async () => {
  const folder = folderWith({ "a.conll": conll(...marked), "nestling.json": '{ "nesting": "column" }' });
  const { next, answer } = await openProject(folder);
  await answer(next({ search: "bank of" }), { inner: [{ start: 3, end: 4, type: "LOC" }] });
  expect(corpusBytes(folder)["a.conll"]).toContain("Norway I-ORG B-LOC\n");
});

test("taking a step back is itself a step, and a retype leaves nothing behind", async () => {
  const core = await openProject(folderWith({ "a.conll": conll(...marked) }));
  const rulings = [core.ruling("reject", "LOC Norway", "Bank"), core.ruling("accept", "GPE Norway", "Bank")];
  const { id } = await core.writer.apply(core.project, { doing: "retyping", rulings });
  await core.decide("accept", "LOC Oslo", "Oslo Post");
  await core.takeBack(id);
  expect([core.suggestions("Bank"), core.labels("Oslo Post")]).toEqual([
    ["LOC Norway"],
    expect.arrayContaining(["LOC Oslo"]),
  ]);
  await core.undo();
  expect([core.labels("Bank"), core.labels("Oslo Post")]).toEqual([
    expect.arrayContaining(["GPE Norway"]),
    expect.arrayContaining(["LOC Oslo"]),
  ]);
});

test("an entity that was added by hand teaches the ranking, and renaming its type keeps that", async () => {
  const mills = ["Alta", "Bodo", "Hamar", "Molde"].map((town) => `[ORG ${town} Mill] opens`);
  const core = await openProject(folderWith({ "a.conll": conll(...marked, ...mills, "[ORG Alta Mill] shuts") }));
  expect(core.suggestions("shuts")).toEqual([]);
  for (const town of ["Alta", "Bodo", "Hamar"]) await core.decide("accept", `LOC ${town}`, town);
  expect([core.suggestions("shuts"), core.suggestions("Molde")]).toEqual([["LOC Alta"], ["LOC Molde"]]);
  await core.writer.apply(core.project, renamingType(core.corpus, core.workspace.files, "LOC", "GPE"));
  expect(core.suggestions("Molde")).toEqual(["GPE Molde"]);
});

test.each([
  ['{ "types": ["A",\n"B"] }', '{ "rules": [RULE], "types": ["A",\n"B"] }'],
  [
    '{\n\t"rules": [\n\t\t{"type":"A","inside":"A","action":"drop"} // Why\n\t]\n}',
    '{\n\t"rules": [\n\t\tRULE,\n\t\t{"type":"A","inside":"A","action":"drop"} // Why\n\t]\n}',
  ],
])("a rule changes only its own place in nestling.json", async (before, after) => {
  const folder = folderWith({ "a.conll": conll(...marked), "nestling.json": before });
  const { writer, project, workspace } = await openProject(folder);
  const rule = { type: "PER", inside: "PER", action: "drop" };
  await writer.apply(project, changingRule(project, workspace.files, rule));
  expect(corpusBytes(folder)["nestling.json"]).toBe(
    after.replace("RULE", '{ "type": "PER", "inside": "PER", "action": "drop" }'),
  );
  await writer.apply(project, changingRule(project, workspace.files, rule, true));
  expect(corpusBytes(folder)["nestling.json"]).toBe(after.replace(/RULE(,\s*)?/, ""));
});
