import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { compareEntities } from "../../server/src/corpus/span";
import { reviewHandlers } from "../../server/src/lsp/reviewPanel";
import { startPredictor } from "../../server/src/prediction/predictorProcess";
import { placesOf } from "../../server/src/project/places";
import { decodeOuter } from "../../server/src/ranking/bareText";
import { Ranker } from "../../server/src/ranking/ranker";
import { decoderOf, trainingOf } from "../../server/src/runs/ranking";
import { readRun, readScored } from "../../server/src/runs/store";
import { FakeEditor } from "../lsp/fakeEditor";
import { cliPath, nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { conll, corpusBytes, openProject, rightAnswer } from "../support/project";
import { flatTowns, goldOf } from "../support/town";

const parsed = (jsonl: string) =>
  jsonl
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const output = async (cwd: string, command: string) => (await nestling(command.split(" "), { cwd })).stdout;

function converse(cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, [cliPath, "review", "--jsonl", ...args], {
    cwd,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const read = async () => JSON.parse((await lines.next()).value);
  const send = (answer) => (
    child.stdin.write(`${typeof answer === "string" ? answer : JSON.stringify(answer)}\n`),
    read()
  );
  return { child, read, send };
}

test("a program reviews a corpus to its end, and one undo at a time takes it back", async () => {
  const cwd = folderWith({ "a.conll": flatTowns });
  const { child, read, send } = converse(cwd, "a.conll", "--author", "script");
  const exit = once(child, "exit");
  for (let question = await read(); question.kind !== "done";)
    question = await send({ id: question.id, ...rightAnswer(question, goldOf) });
  expect(await exit).toEqual([0, null]);
  expect(JSON.parse(await output(cwd, "stats a.conll --json")).nested).toBe(48);
  expect(JSON.parse(await output(cwd, "review a.conll --status --json"))).toMatchObject({
    outer: 48,
    complete: 48,
    estimate: null,
  });
  await output(cwd, "review a.conll --undo --author script");
  expect(JSON.parse(await output(cwd, "review a.conll --status --json")).complete).toBe(47);
});

test("a malformed answer changes nothing and the question stands, a skip passes, and closing the input ends it", async () => {
  const cwd = folderWith({ "a.conll": flatTowns });
  const { child, read, send } = converse(cwd, "a.conll", "--blind");
  const first = await read();
  const {
    id,
    examples: [{ outer }],
  } = first;
  expect(first).toMatchObject({ kind: "blind", examples: [{ proposed: [] }] });
  const malformed = [
    "{",
    "null",
    { id: "q9", inner: [] },
    { id },
    { id, inner: [outer] },
    { id, inner: [{ ...outer, end: outer.start + 1, type: "A B|" }] },
  ];
  for (const answer of malformed)
    expect(await send(answer)).toMatchObject({ kind: "error", message: expect.any(String) });
  expect((await send({ id, skip: true })).examples).not.toEqual(first.examples);
  child.stdin.end();
  expect([await once(child, "exit"), corpusBytes(cwd)]).toEqual([[0, null], { "a.conll": flatTowns }]);
});

test("suggestions in a file are no labels until they are asked for", async () => {
  const cwd = folderWith({ "a.conll": flatTowns });
  writeFileSync(join(cwd, "b.jsonl"), await output(cwd, "suggest a.conll"));
  const { stdout, stderr } = await nestling(["stats", "b.jsonl", "--json"], { cwd });
  expect([JSON.parse(stdout).nested, stderr]).toEqual([0, expect.stringContaining("--accept-scored")]);
  expect(await output(cwd, "convert b.jsonl --to conll")).not.toContain("|");
  expect(await output(cwd, "convert b.jsonl --to conll --accept-scored")).toContain("|B-LOC");
});

test("each file is read by its own project, whatever the order of the arguments", async () => {
  const columns = (tags) => JSON.stringify({ columns: [{ files: "*.conll", token: 1, tags }] });
  const text = "Oslo B-LOC B-ORG\nPost O I-ORG\n";
  const cwd = folderWith({
    "a/x.conll": text,
    "a/nestling.json": columns([2]),
    "b/x.conll": text,
    "b/nestling.json": columns([3]),
  });
  for (const paths of ["a/x.conll b/x.conll", "b a", "."])
    expect(JSON.parse(await output(cwd, `stats ${paths} --json`)).types).toEqual({ LOC: 1, ORG: 1 });
});

test("the editor, the queue, suggest, predict and the report give the same suggestions, in a copied and a moved project too", async () => {
  const config = { corpora: { towns: { train: ["train.conll"], dev: ["dev.conll"] } }, model: ".nestling/runs/first" };
  const root = join(
    folderWith({
      "p/train.conll": flatTowns,
      "p/dev.conll": conll("[ORG Alta Mill] grows"),
      "p/nestling.json": JSON.stringify(config),
    }),
    "p",
  );
  await output(
    root,
    `train --train train.conll --dev dev.conll --epochs 6 --threads 1 --device cpu --out ${config.model}`,
  );
  const run = join(root, config.model);
  const bare = ({ start, end, type }) => ({ start, end, type });

  // On bare text the run's own ranker answers, for `predict` and for the scores that the report shows.
  const [predicted] = parsed(await output(root, `predict dev.conll --model ${config.model} --device cpu`));
  const [{ tokens, candidates }] = readScored(run);
  expect(predicted.entities.map(bare)).toEqual(decoderOf(run)(tokens, candidates).map(bare));
  const outer = decodeOuter(candidates);
  const inner = new Ranker(trainingOf(run).lexicon, { trust: 1 }).suggest(
    { tokens, entities: outer },
    { predictions: candidates },
  );
  expect(predicted.entities.map(bare)).toEqual([...outer, ...inner].sort(compareEntities).map(bare));

  const { next, answer } = await openProject(root);
  await answer(next(), rightAnswer(next(), goldOf));
  const scored = (entities) =>
    entities.filter(({ score }) => score < 1).map((each) => ({ ...bare(each), score: expect.closeTo(each.score, 1) }));
  const suggested = parsed(await output(root, `suggest train.conll --missed --model ${config.model} --device cpu`));
  expect(suggested.flatMap(({ entities }) => scored(entities)).length).toBeGreaterThan(3);
  const editor = await new FakeEditor(root, {
    startPredictor: (modelDirectory) => startPredictor({ modelDirectory, device: "cpu", threads: 1 }),
  }).open("train.conll");
  const inEditor = () => {
    editor.diagnostics("train.conll");
    const { view, file } = editor.cursor("train.conll");
    return placesOf(file).map((place) =>
      view.in(place).map(({ entity }) => ({ ...bare(entity), score: entity.score })),
    );
  };
  await expect.poll(inEditor, { timeout: 120_000 }).toEqual(suggested.map(({ entities }) => scored(entities)));
  const { questions } = await reviewHandlers(editor.service).page({
    corpus: editor.path("train.conll"),
    focus: { mode: "cards" },
    skipped: [],
  });
  for (const { tokens, proposed } of questions.flatMap(({ examples }) => examples)) {
    expect(proposed.filter(({ score }) => score < 1)).toEqual(
      scored(suggested.find((each) => each.tokens.join() === tokens.join()).entities),
    );
  }

  expect(["run.json", "scored.jsonl"].filter((name) => readFileSync(join(run, name), "utf8").includes(root))).toEqual(
    [],
  );
  cpSync(root, `${root}-copy`, { recursive: true });
  const pathsIn = (folder) => [
    readRun(join(folder, config.model)).settings.train[0],
    readScored(join(folder, config.model))[0].path,
  ];
  expect(pathsIn(`${root}-copy`)).toEqual(["train.conll", "dev.conll"].map((name) => join(`${root}-copy`, name)));
  renameSync(`${root}-copy`, `${root}-moved`);
  expect(pathsIn(`${root}-moved`)).toEqual(["train.conll", "dev.conll"].map((name) => join(`${root}-moved`, name)));
});

test("a release has the splits, each label's provenance and a card, and predictions only when asked for", async () => {
  const cwd = folderWith({ "c/train.conll": flatTowns, "c/test.conll": conll("[ORG Alta Post] prints") });
  const { next, answer } = await openProject(join(cwd, "c"));
  await answer(next({ search: "university of voss" }), { inner: [{ start: 3, end: 4, type: "LOC" }] });
  for (let count = 0; count < 3; count++)
    await answer(next({ mode: "measure" }), rightAnswer(next({ mode: "measure" }), goldOf));
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const provenances = (name) =>
    [...new Set(parsed(read(name)).flatMap(({ entities }) => entities.map(({ provenance }) => provenance)))].sort();
  await Promise.all(
    ["--out plain", "--out more --predicted", "--out bare --no-text"].map((options) =>
      output(cwd, `release c ${options}`),
    ),
  );

  expect(["plain/train.jsonl", "more/train.jsonl", "more/test.jsonl"].map(provenances)).toEqual([
    ["bulk", "original", "read"],
    ["bulk", "original", "predicted", "read"],
    ["original"],
  ]);
  expect(read("plain/README.md")).toMatch(
    /^---\nlicense: unknown[^]*path: test.jsonl[^]*\| LOC inside ORG \|[^]*from 3 outer entities[^]*\| F1 \| [\d.]+ \| [\d.]+ to/,
  );
  const [plain, more] = await Promise.all(
    ["plain", "more"].map(async (name) => JSON.parse(await output(cwd, `stats ${name} --json`)).nested),
  );
  expect([plain > 0, more]).toEqual([true, plain]);
  expect(await nestling(["release", "c", "--out", "plain"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not an empty folder"),
  });

  expect(["train.jsonl", "test.jsonl", "README.md"].map((name) => read(`bare/${name}`)).join()).not.toMatch(
    /Voss|University|Alta/,
  );
  writeFileSync(join(cwd, "own.conll"), `${flatTowns}\n${conll("[ORG Alta Post] prints")}`);
  await output(cwd, "overlay bare own.conll --out laid");
  expect(parsed(read("laid/train.jsonl"))).toEqual(parsed(read("plain/train.jsonl")));
  expect(await nestling(["overlay", "bare", "c/test.conll", "--out", "part"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("lack 72 sentences"),
  });
});
