import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { absolutePath } from "../../../server/src/base/paths";
import { survey } from "../../../server/src/lsp/runs/launchTasks";
import { cancelRun } from "../../../server/src/runs/control";
import { nestling } from "../../support/cli";
import { folderWith } from "../../support/folder";
import { openProject } from "../../support/project";
import { tinyCorpus } from "../../support/tinyCorpus";
import { panelOn, patiently } from "./panel";

const files = { train: ["train.conll"], test: ["test.conll"] };

/** The jobs of the worker processes that serve a folder. */
function workersIn(folder: string) {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "args"], { encoding: "utf8" }).split("\n");
  return lines.flatMap((line) => (line.includes(folder) && /worker\.js (\w+)/.exec(line)?.[1]) || []).sort();
}

test.skipIf(process.platform === "win32")("only training outlives the editor, and the next one finds it", async () => {
  const folder = folderWith(tinyCorpus);
  const first = await panelOn(folder);
  const [model] = await first.train({ ...files, epochs: 1 });
  await first.ask("activate", { directory: model });
  const { directories } = await first.ask("launch", { ...files, epochs: 100_000 });
  onTestFinished(() => existsSync(directories[0]) && cancelRun(directories[0]));
  await expect.poll(() => workersIn(folder), patiently).toEqual(["predict", "queue", "train"]);

  first.server.kill("SIGKILL");
  await expect.poll(() => workersIn(folder), patiently).toEqual(["queue", "train"]);

  const second = await panelOn(folder);
  await expect.poll(second.runs, patiently).toMatchObject([{ state: "running", progress: {} }, { state: "finished" }]);
  await expect(second.ask("remove", { directories })).rejects.toThrow("Cancel it before you delete it");
  await second.ask("cancel", { directories });
  await second.untilIdle();
  await second.ask("remove", { directories });
  await second.ask("remove", { directories: [model] });
  expect([existsSync(model), readFileSync(join(folder, "nestling.json"), "utf8").includes("model")]).toEqual([
    false,
    false,
  ]);

  second.server.stdin.end();
  await expect.poll(() => workersIn(folder), patiently).toEqual([]);
});

test("a flat corpus has no within score until it has blind answers, and then every γ has one", async () => {
  const train = readFileSync("examples/conll/train.conll", "utf8");
  const folder = folderWith({
    "train.conll": tinyCorpus["train.conll"],
    "test.conll": train.slice(train.length / 2).replace(/^[^]*?\n\n/, ""),
  });
  const { ask, train: launch } = await panelOn(folder);
  const directories = await launch({ ...files, gammas: [0, 1], epochs: 2 });
  const study = async () => (await ask("report", { directories, decoding: "default" })).studies[0];
  expect(await study()).toMatchObject({ basis: "none", sweeps: [] });

  const { next, answer } = await openProject(folder);
  for (let count = 0; count < 25; count++) {
    const card = next({ mode: "heldOut" });
    const { start } = card.examples[0].outer;
    await answer(card, { inner: [{ start, end: start + 1, type: "LOC" }] });
  }
  const { basis, audit, sweeps } = await study();
  expect([basis, audit]).toEqual(["audit", { answered: 25, fromTraining: 0 }]);
  expect(sweeps[0].points).toMatchObject(
    [0, 1].map((gamma) => ({
      gamma,
      within: { gold: 25, f1: { interval: [expect.any(Number), expect.any(Number)] } },
    })),
  );
});

test("the table of sources against languages holds `evaluate --metric bsnlp`'s strict scores", async () => {
  const folder = folderWith();
  cpSync("examples/bsnlp", folder, { recursive: true });
  const { ask, train } = await panelOn(folder);
  const { folders } = await ask("launchOptions");
  expect(folders).toEqual(["averland/raw/cs", "averland/raw/pl"]);
  expect((await ask("profile", { paths: folders })).sources).toMatchObject([
    { source: "averland/cs", documents: 1 },
    { source: "averland/pl", documents: 2 },
  ]);

  // The same names in other sentences, since no sentence that is scored is trained on.
  cpSync(join(folder, "averland"), join(folder, "retold"), { recursive: true });
  for (const name of ["cs/cs-1", "pl/pl-1", "pl/pl-2"]) {
    const path = join(folder, `retold/raw/${name}.txt`);
    writeFileSync(path, readFileSync(path, "utf8").replace(/\.(?=\s)/g, " tak."));
  }
  const common = { dev: folders, test: ["averland/annotated"], epochs: 15 };
  const [polish] = await train({ ...common, train: ["retold/raw/pl"] });
  const [both] = await train({ ...common, train: ["retold/raw/cs", "retold/raw/pl"] });
  const { transfer } = await ask("report", { directories: [polish, both], decoding: "default" });
  expect(transfer.columns).toEqual(["cs", "pl", "All"].map((title) => ({ title, strict: true })));
  expect(transfer.rows.map(({ sources }) => sources).sort()).toEqual(["cs + pl", "pl"]);

  const run = async (...args: string[]) => (await nestling(args, { cwd: folder })).stdout;
  writeFileSync(join(folder, "out.jsonl"), await run("predict", "averland", "--model", polish, "--device", "cpu"));
  const official = JSON.parse(
    await run("evaluate", "--gold", "averland", "--pred", "out.jsonl", "--metric", "bsnlp", "--json"),
  );
  const counts = ({ correct, predicted, gold }) => [correct, predicted, gold];
  const { cells } = transfer.rows.find(({ sources }) => sources === "pl");
  expect(official.strict.correct).toBeGreaterThan(0);
  [official.byLanguage.cs, official.byLanguage.pl, official].forEach(({ strict, byType }, column) => {
    expect(counts(cells[column].all)).toEqual(counts(strict));
    expect(cells[column].byType.map(counts)).toEqual(transfer.types.map((type) => counts(byType[type].strict)));
  });
});

test("a file is scored against another annotation, and an error is found again after an edit", async () => {
  const labelled = "Bank B-ORG\nof I-ORG\nNorway I-ORG|B-LOC\nlends O\n";
  const folder = folderWith({ "a.conll": labelled, "b.conll": labelled.replace("B-LOC", "B-PER") });
  const { ask } = await panelOn(folder);
  const path = absolutePath(folder, "a.conll");
  const { scores, errors } = await ask("evaluateFile", { path, against: join(folder, "b.conll") });
  expect([scores.within.f1.value, scores.out.f1.value]).toEqual([0, 1]);
  expect(errors.groups.map(({ side, kind }) => `${side} ${kind}`)).toEqual(["false wrong-type", "missed wrong-type"]);

  writeFileSync(path, `Oslo B-LOC\nsleeps O\n\n${labelled}`);
  const place = await ask("locate", { ...errors.sentences[0], ...errors.groups[0].errors[0].entity });
  expect(place).toEqual({ path, start: { line: 5, character: 0 }, end: { line: 5, character: 6 } });
  await expect(ask("evaluateFile", { path })).rejects.toThrow("No model is active");
});

test("a finished run whose dev F1 stayed at 0 says so, and another does not", async () => {
  const { train, runs } = await panelOn(folderWith({ ...tinyCorpus, "other.conll": "Easter B-EVT\ncame O\n" }));
  await train({ train: files.train, dev: ["other.conll"], epochs: 1 });
  await train({ train: files.train, dev: files.test });
  expect((await runs()).map(({ state, message }) => [state, message])).toEqual([
    ["finished", undefined],
    ["finished", expect.stringContaining("builtin-1 has learnt nothing")],
  ]);
});

test("a saved report opens in the decoding that was on screen", async () => {
  const { ask, train } = await panelOn(folderWith(tinyCorpus));
  const directories = await train({ ...files, epochs: 1 });
  expect(await ask("reportPage", { directories, decoding: "paper" })).toContain('"decoding":"paper"}</script>');
});

test.each([
  ["The O\nBank B-ORG\nof I-ORG\nNorway I-ORG\nlends O\n", true],
  ["Narodowy B-ORG\nBank I-ORG\nPolski I-ORG\nto O\nbank O\n", false],
])("the proposal knows whether a corpus is English", (sentence, isEnglish) => {
  const folder = folderWith({ "train.conll": sentence, "dev.conll": "Oslo B-LOC\n" });
  expect(survey({ train: [join(folder, "train.conll")], dev: [join(folder, "dev.conll")] })).toMatchObject({
    isEnglish,
  });
});

test("a launch that cannot work says why and writes nothing", async () => {
  const folder = folderWith({ ...tinyCorpus, "empty.conll": "Rain O\nfell O\n" });
  const { ask } = await panelOn(folder);
  await expect(ask("launch", { train: ["gone.conll"] })).rejects.toThrow("gone.conll");
  await expect(ask("launch", { train: ["empty.conll"] })).rejects.toThrow("empty.conll");
  await expect(ask("launch", { ...files, gammas: [0, 2] })).rejects.toThrow("gamma");
  const untrusted = await panelOn(folder, { trusted: false });
  await expect(untrusted.ask("launch", files)).rejects.toThrow("trusted workspace");
  expect(existsSync(join(folder, ".nestling"))).toBe(false);
});
