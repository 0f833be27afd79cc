import { LRUCache } from "lru-cache";
import { expect, test } from "vitest";
import { hover } from "../../server/src/lsp/features/hover";
import { reviewHandlers } from "../../server/src/lsp/reviewPanel";
import { conll } from "../support/project";
import { editorWith, FakeEditor } from "./fakeEditor";
import { scriptedModel } from "./samples";

const files = {
  "a.conll": conll("[LOC Norway] and [LOC Oslo] and [PER Berg]", "[ORG Bank of Norway] lends", "[EVT Berg Cup]"),
  "b.conll": conll("[ORG Norway Post]", "[ORG Radio Norway]", "[ORG Oslo Post]", "[ORG Oslo Opera]"),
};

async function start(more: Record<string, string> = {}, options = {}) {
  return panelIn(await editorWith({ ...files, ...more }, options).open("a.conll"));
}

function panelIn(editor: FakeEditor) {
  const [server, corpus] = [reviewHandlers(editor.service), editor.path("a.conll")];
  const page = (focus = {}, more = {}) => server.page({ corpus, focus, skipped: [], ...more });
  return { editor, server, corpus, page };
}

const norway = { inner: [{ start: 2, end: 3, type: "LOC" }] };

test("a confirmed card is saved, shows no more suggestions, and says so on hover", async () => {
  const { editor, server, corpus, page } = await start();
  const [card] = (await page({ search: "bank of" })).questions;
  expect(card).toMatchObject({ kind: "card", examples: [{ proposed: norway.inner }] });
  await server.answer({ corpus, answers: [{ id: card.id, answer: { inner: [] } }] });
  expect(editor.suggestions("a.conll")).not.toContain("LOC: Norway");
  expect(hover(editor.cursor("a.conll", "Bank")).contents.value).toContain(
    "complete: all that lies inside it is known",
  );

  await server.answer({
    corpus,
    answers: [{ id: (await page({ search: "bank of" })).questions[0].id, answer: norway }],
  });
  expect(editor.onDisk("a.conll")).toContain("Norway I-ORG|B-LOC");
  expect(await server.status({ corpus })).toMatchObject({ outer: 6, complete: 1, disputes: 0 });
});

test("a page comes back after a restart, and a skipped question does not", async () => {
  const first = await start();
  const ids = (await first.page()).questions.map(({ id }) => id);
  const { page } = panelIn(await new FakeEditor(first.editor.folder).open("a.conll"));
  expect((await page({}, { resume: ids.slice(1) })).questions.map(({ id }) => id)).toEqual(ids.slice(1));
  expect((await page({}, { skipped: [ids[0]] })).questions.map(({ id }) => id)).not.toContain(ids[0]);
});

test("an answer is never applied to changed text", async () => {
  const { editor, server, corpus, page } = await start();
  const [{ id }] = (await page({ search: "bank of" })).questions;
  editor.type("a.conll", "Bank B-ORG", "The O\nBank B-ORG");
  await expect(server.answer({ corpus, answers: [{ id, answer: norway }] })).rejects.toThrow("The text has changed");
  expect(editor.buffer("a.conll")).not.toContain("|");
});

test("the history takes any step back after a restart", async () => {
  const first = await start();
  await first.editor.quickFix("a.conll", "Norway I-ORG", "Reject LOC");
  const { editor, server, corpus } = panelIn(await new FakeEditor(first.editor.folder).open("a.conll"));
  const [{ step, summary }] = (await server.history({ corpus, search: "norway" })).steps;
  expect(summary).toBe("rejecting LOC: Norway");
  await server.takeBack({ corpus, step });
  expect(editor.suggestions("a.conll")).toContain("LOC: Norway");
});

test("a quick fix accepts as another type", async () => {
  const { editor } = await start();
  editor.answers.push("LOC");
  await editor.quickFix("a.conll", "Berg B-EVT", 'Accept "Berg" as');
  expect(editor.buffer("a.conll")).toContain("Berg B-EVT|B-LOC\n");
});

test("quick fixes add lasting rules, which the history lists and undo removes", async () => {
  const { editor, server, corpus } = await start();
  await editor.quickFix("a.conll", "Berg B-EVT", "Reject by rule: never PER inside EVT");
  editor.answers.push("LOC inside anything is ORG");
  await editor.quickFix("a.conll", "Norway I-ORG", "Reject or retype LOC");
  expect(editor.suggestions("a.conll")).toEqual(["ORG: Norway"]);
  expect((await server.history({ corpus, search: "" })).rules).toMatchObject([
    { text: "LOC inside anything is ORG" },
    { text: "never PER inside EVT" },
  ]);
  await server.undo({ corpus });
  expect(JSON.parse(editor.onDisk("nestling.json")).rules).toEqual([{ type: "PER", inside: "EVT", action: "drop" }]);
});

const withModel = { "nestling.json": '{ "model": "run" }' };
const bergen = { settings: { threshold: 0.05 }, startPredictor: async () => scriptedModel({ Bergen: "LOC" }) };

test("the model reads closed files for the queue, and points out missed outermost entities", async () => {
  const { editor, page } = await start({ ...withModel, "c.conll": conll("in Bergen", "[ORG Bergen Port]") }, bergen);
  const proposed = async () => (await page({ search: "bergen" })).questions[0].examples[0].proposed;
  await expect.poll(proposed, { timeout: 60_000 }).toMatchObject([{ start: 0, end: 1, type: "LOC" }]);
  await editor.open("c.conll");
  await expect
    .poll(() => editor.diagnostics("c.conll")[0]?.message)
    .toMatch(/^LOC: Bergen .* where nothing is labelled/);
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
  editor.service.predictions.cache = new LRUCache({ max: 25 });
  await editor.open("new.txt");
  editor.answers.push(true);
  await editor.run("annotateFile", editor.at("new.txt", ""));
  expect(editor.onDisk("new.ann").match(/\tBergen$/gm)).toHaveLength(60);
});
