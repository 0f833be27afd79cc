import { expect, test } from "vitest";
import { DecisionLog } from "../../../server/src/review/decisions";
import { editorWith, FakeEditor } from "../fakeEditor";
import { scriptedModel } from "../samples";
import { ALL, conll, reviewerIn } from "./reviewer";

const files = {
  "a.conll": conll("[LOC Norway] and [LOC Oslo] and [PER Berg]", "[ORG Bank of Norway] lends", "[EVT Berg Cup]"),
  "b.conll": conll("[ORG Norway Post]", "[ORG Radio Norway]", "[ORG Oslo Post]", "[ORG Oslo Opera]"),
};

async function start(more: Record<string, string> = {}, options = {}) {
  const editor = await editorWith({ ...files, ...more }, options).open("a.conll");
  return { editor, panel: reviewerIn(editor, "a.conll") };
}

test("the queue groups the whole corpus, largest gain first, with prose and evidence", async () => {
  const { panel } = await start();
  expect(await panel.groups()).toEqual(["3 Norway LOC ORG", "2 Oslo LOC ORG", "1 Berg PER EVT"]);
  expect((await panel.queue()).group!.mentions[0]).toMatchObject({
    excerpt: { tokens: ["Bank", "of", "Norway", "lends"], labels: [{ start: 0, end: 3, type: "ORG" }] },
    evidence: ["labelled LOC once elsewhere"],
  });
});

test("filters narrow it, and a skipped group goes last", async () => {
  const { editor, panel } = await start();
  const under = (filter: object) => panel.groups({ filter: { ...ALL, ...filter } });
  expect(await under({ type: "PER" })).toEqual(["1 Berg PER EVT"]);
  expect(await under({ outerType: "ORG", file: editor.path("a.conll") })).toEqual(["1 Norway LOC ORG"]);
  expect(await under({ minScore: 0.99 })).toEqual([]);
  expect((await panel.groups({ skipped: [(await panel.queue()).group!.key] })).at(-1)).toBe("3 Norway LOC ORG");
});

test("a decision re-ranks its like at once, in the panel and in the editor, but hides nothing", async () => {
  const { editor, panel } = await start();
  await editor.open("b.conll");
  const shownInEditor = () =>
    editor.diagnostics("b.conll").find(({ message }) => /Oslo Post/.test(`${message}`))!.message;
  const [before, shownBefore] = [(await panel.queue()).upcoming[0]!, shownInEditor()];
  await panel.decide("reject");
  const after = (await panel.queue({ first: before.key })).group!;
  expect(after.size).toBe(2);
  expect(after.gain).toBeLessThan(before.gain);
  expect(shownInEditor()).not.toBe(shownBefore);
  await panel.undo();
  expect((await panel.queue()).upcoming[0]).toEqual(before);
});

test("an entity that the user adds is suggested wherever else it occurs", async () => {
  const { panel } = await start();
  const { target } = (await panel.queue()).group!.mentions.find(({ excerpt }) => excerpt.tokens.includes("Post"))!;
  await panel.server.decide({
    verdicts: [{ ...target, entity: { start: 1, end: 2, type: "PRO" }, verdict: "accept", added: true }],
  });
  expect(await panel.groups()).toContain("1 Post PRO ORG");
});

test("a stale suggestion is never applied to changed text", async () => {
  const { editor, panel } = await start();
  const { mentions } = (await panel.queue()).group!;
  editor.type("a.conll", "Norway I-ORG", "England I-ORG");
  const verdicts = mentions.map(({ target }) => ({ ...target, verdict: "accept" as const }));
  await expect(panel.server.decide({ verdicts })).rejects.toThrow(/text has changed/);
  expect(editor.onDisk("b.conll")).toBe(files["b.conll"]);
});

test("the ledger says why something is hidden, and takes any decision back after a restart", async () => {
  const { editor, panel } = await start();
  await panel.decide("accept");
  await panel.decide("reject");
  await editor.save(editor.uri("a.conll"));

  const restarted = await new FakeEditor(editor.folder).open("a.conll");
  const again = reviewerIn(restarted, "a.conll");
  expect((await again.queue()).counts).toMatchObject({ accepted: 3, rejected: 2, left: 1 });
  expect((await again.ledger()).decisions.map(({ summary }) => summary)).toEqual([
    "Rejected LOC: Oslo",
    "Accepted LOC: Norway",
  ]);
  const { ids } = (await again.ledger("norw")).decisions[0]!;
  await again.server.takeBack({ corpus: again.corpus, ids });
  expect([restarted.buffer("a.conll"), restarted.onDisk("b.conll")]).toEqual(Object.values(files));
  expect(await again.groups()).toHaveLength(2);
});

test("a disagreement is shown, and settling it removes the losing label", async () => {
  const { editor, panel } = await start();
  const [at, berg] = [
    { documentIndex: 0, sentenceIndex: 2 },
    { start: 0, end: 1, type: "PER" },
  ];
  const theirs = new DecisionLog(editor.folder, "them");
  const unaware = theirs.forFile(editor.service.workspace.fileAt(panel.corpus)!).draft(at, "reject", berg);
  await editor.quickFix("a.conll", "Berg B-EVT", "Accept");
  theirs.record([unaware]);

  const { detail, example } = (await panel.ledger()).disagreements[0]!;
  expect(detail).toMatch(/accepted PER, them rejected PER$/);
  await panel.server.decide({ verdicts: [{ ...example!.target, verdict: "reject" }] });
  expect(editor.buffer("a.conll")).toBe(files["a.conll"]);
  expect((await panel.queue()).counts).toMatchObject({ disagreements: 0, rejected: 1 });
});

test("a quick fix accepts as another type", async () => {
  const { editor } = await start();
  editor.answers.push("LOC");
  await editor.quickFix("a.conll", "Berg B-EVT", 'Accept "Berg" as');
  expect(editor.buffer("a.conll")).toContain("Berg B-EVT|B-LOC\n");
});

test("quick fixes add lasting rules, which the ledger lists and undo removes", async () => {
  const { editor, panel } = await start();
  await editor.quickFix("a.conll", "Berg B-EVT", "Reject by rule: never PER inside EVT");
  editor.answers.push("LOC inside anything is ORG");
  await editor.quickFix("a.conll", "Norway I-ORG", "Reject or retype LOC");
  expect(editor.suggestions("a.conll")).toEqual(["ORG: Norway"]);
  expect((await panel.ledger()).rules).toMatchObject([
    { text: "LOC inside anything is ORG", affects: 5 },
    { text: "never PER inside EVT", affects: 1 },
  ]);
  await panel.undo();
  expect(JSON.parse(editor.onDisk("nestling.json")).rules).toEqual([{ type: "PER", inside: "EVT", action: "drop" }]);
});

const withModel = { "nestling.json": '{ "model": "run" }' };
const bergen = { startPredictor: async () => scriptedModel({ Bergen: "LOC" }) };

test("the model reads closed files for the queue, and points out missed outermost entities", async () => {
  const { editor, panel } = await start({ ...withModel, "c.conll": conll("in Bergen", "[ORG Bergen Port]") }, bergen);
  await expect
    .poll(panel.groups, { timeout: 60_000 })
    .toEqual(expect.arrayContaining(["1 Bergen LOC", "1 Bergen LOC ORG"]));
  await editor.open("c.conll");
  expect(editor.diagnostics("c.conll")[0]!.message).toMatch(/^LOC: Bergen .* where nothing is labelled/);
});

test("the model annotates a bare text, after a preview, and leaves no file behind if that is declined", async () => {
  const { editor } = await start({ ...withModel, "new.txt": "Rain in Bergen.\n" }, bergen);
  await editor.open("new.txt");
  editor.answers.push(false, true);
  await editor.run("annotateFile", editor.at("new.txt", ""));
  expect(() => editor.onDisk("new.ann")).toThrow(/ENOENT/);
  await editor.run("annotateFile", editor.at("new.txt", ""));
  expect(editor.onDisk("new.ann")).toBe("T1\tLOC 8 14\tBergen\n");
});

test("it annotates all of a text whose predictions outnumber the cache's", async () => {
  const text = Array.from({ length: 60 }, (_, day) => `Rain in Bergen on day ${day}.\n`).join("");
  const { editor } = await start({ ...withModel, "new.txt": text }, bergen);
  editor.service.predictions.capacity = 50;
  await editor.open("new.txt");
  editor.answers.push(true);
  await editor.run("annotateFile", editor.at("new.txt", ""));
  expect(editor.onDisk("new.ann").match(/\tBergen$/gm)).toHaveLength(60);
});

test("accepting places inside organisations does not bring surnames into the queue", async () => {
  const towns = ["Alta", "Bodo", "Hamar", "Larvik", "Molde", "Narvik", "Skien", "Vardo"];
  const more = conll("[PER Anna Berg]", ...towns.map((town) => `[LOC ${town}] has [ORG ${town} Mill]`));
  const { panel } = await start({ "c.conll": more });
  for (let left = towns.length + 2; left > 0; left--) await panel.decide("accept");
  expect(await panel.groups()).not.toContain("1 Berg PER PER");
});
