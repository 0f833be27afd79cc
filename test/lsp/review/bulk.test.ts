import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { reversalOf } from "../../../server/src/lsp/editing/history";
import { Journal } from "../../../server/src/lsp/editing/journal";
import { DecisionLog } from "../../../server/src/review/decisions";
import { folderWith } from "../../support/folder";
import { editorWith, type FakeEditor } from "../fakeEditor";
import { brat, bsnlp, columns } from "../samples";
import { ALL, reviewerIn } from "./reviewer";

/** Awkward on purpose: no final line end, CRLF, Latin-1. */
const files = {
  "nestling.json": JSON.stringify({ corpora: { all: { train: ["."] } } }),
  "open.conll": columns,
  "closed.conll": columns.trimEnd().replaceAll("\n", "\r\n"),
  "latin.conll": Buffer.from(columns.replace("votes", "été"), "latin1"),
  "a.txt": brat["a.txt"],
  "a.ann": brat["a.ann"].trimEnd(),
  ...bsnlp,
};
const bytesOf = (editor: FakeEditor) => Object.keys(files).map((name) => editor.onDisk(name, "latin1"));

async function start() {
  const editor = await editorWith(files).open("open.conll");
  return { editor, panel: reviewerIn(editor, "open.conll"), original: bytesOf(editor) };
}

test("a bulk accept previews its count, edits only the open file through the editor, and is one exact undo", async () => {
  const { editor, panel, original } = await start();
  editor.type("open.conll", "agreed", "refused");
  const unsaved = editor.buffer("open.conll");
  const applyEdit = vi.spyOn(editor, "applyEdit");
  editor.answers.push(true);
  await editor.quickFix("open.conll", "Norway I-ORG", "Accept all mentions like");

  expect(editor.questions).toEqual(["Accept 5 mentions of LOC: Norway in 5 files? One undo takes it back."]);
  expect(applyEdit.mock.calls.flatMap(([, edit]) => edit.documentChanges)).toHaveLength(1);
  expect(editor.buffer("open.conll")).toBe(unsaved.replace("Norway I-ORG", "Norway I-ORG|B-LOC"));
  expect(editor.onDisk("open.conll")).toBe(columns);
  expect(editor.onDisk("closed.conll")).toContain("Norway I-ORG|B-LOC\r\n");
  expect(editor.onDisk("a.ann")).toContain("T4\tLOC 40 46\tNorway");
  expect(await panel.queue()).toMatchObject({ counts: { accepted: 5, left: 0 }, unsaved: [panel.corpus] });

  await editor.run("undoLastDecision");
  expect(bytesOf(editor)).toEqual(original);
  expect(editor.buffer("open.conll")).toBe(unsaved);
  expect(await panel.groups()).toEqual(["5 Norway LOC ORG"]);
});

test("undo keeps what was typed after the bulk accept", async () => {
  const { editor, panel } = await start();
  await panel.decide("accept");
  editor.type("open.conll", "votes", "voted");
  await panel.undo();
  expect(editor.buffer("open.conll")).toBe(columns.replace("votes", "voted"));
  expect(editor.onDisk("closed.conll")).toBe(files["closed.conll"]);
});

test("declining the preview changes nothing", async () => {
  const { editor, panel, original } = await start();
  editor.answers.push(false);
  expect(await panel.server.decideAll({ corpus: panel.corpus, filter: ALL, verdict: "accept" })).toBeNull();
  expect(bytesOf(editor)).toEqual(original);
  expect(readdirSync(editor.folder)).not.toContain(".nestling");
});

test.each([
  ["the editor refuses its edit", (editor: FakeEditor) => vi.spyOn(editor, "applyEdit").mockResolvedValue(false)],
  [
    "the decisions cannot be recorded",
    (editor: FakeEditor) =>
      vi.spyOn(editor.service.project!.decisions, "record").mockImplementation(() => {
        throw new Error("The disk is full.");
      }),
  ],
])("nothing is left half done when %s", async (_, sabotage) => {
  const { editor, panel, original } = await start();
  sabotage(editor);
  await expect(panel.decide("accept")).rejects.toThrow(/did not change|disk is full/);
  expect(bytesOf(editor)).toEqual(original);
  expect(editor.buffer("open.conll")).toBe(columns);
  expect(readdirSync(editor.path(".nestling/journal"))).toEqual([]);
  expect(await panel.groups()).toEqual(["5 Norway LOC ORG"]);
});

/** As a server leaves it that died after writing the first of two files. */
function interrupted() {
  const editor = editorWith({ "a.conll": columns, "b.conll": columns });
  const reversal = reversalOf(columns, [{ range: { from: 0, to: 0 }, newText: "New O\n" }]);
  new Journal(editor.folder, "step").begin(
    new Map(["a.conll", "b.conll"].map((name) => [editor.path(name), reversal])),
  );
  writeFileSync(editor.path("a.conll"), `New O\n${columns}`);
  return editor;
}

test("a restart rolls back an interrupted action", () => {
  const editor = interrupted();
  editor.service.enter(editor.path("b.conll"));
  expect([editor.onDisk("a.conll"), editor.onDisk("b.conll")]).toEqual([columns, columns]);
  expect(editor.messages).toEqual(["An interrupted bulk action was rolled back."]);
  expect(readdirSync(editor.path(".nestling/journal"))).toEqual([]);
});

test("a restart keeps an action that reached the decisions file", () => {
  const editor = interrupted();
  const log = new DecisionLog(editor.folder);
  const placed = log.forFile(editor.service.workspace.fileAt(editor.path("a.conll"))!);
  log.record([placed.draft({ documentIndex: 0, sentenceIndex: 0 }, "reject", { start: 0, end: 1, type: "X" })], "step");
  editor.service.enter(editor.path("b.conll"));
  expect(editor.onDisk("a.conll")).toMatch(/^New/);
});

test("a restart leaves alone a file that was edited since, and a journal that it cannot read", () => {
  const editor = interrupted();
  writeFileSync(editor.path("a.conll"), "Mine O\n");
  writeFileSync(editor.path(".nestling/journal/x.json"), '{"version":2}');
  editor.service.enter(editor.path("b.conll"));
  expect(editor.onDisk("a.conll")).toBe("Mine O\n");
  expect(editor.messages).toEqual([
    expect.stringMatching(/except in .*a\.conll/),
    expect.stringMatching(/newer Nestling/),
  ]);
});

test("a journal that came with the folder changes nothing but the corpus", () => {
  const editor = editorWith({ "a.conll": columns, "notes.md": "" });
  const outside = join(folderWith({ "a.conll": columns }), "a.conll");
  const planted = (text: string) => reversalOf(`x${text}`, [{ range: { from: 0, to: 1 }, newText: "" }]);
  new Journal(editor.folder, "step").begin(
    new Map([
      [outside, planted(columns)],
      [editor.path("notes.md"), planted("")],
    ]),
  );
  editor.service.enter(editor.path("a.conll"));
  expect([readFileSync(outside, "utf8"), editor.onDisk("notes.md")]).toEqual([columns, ""]);
});

test("a corpus that nestling.json names outside the project is not written", async () => {
  const outside = join(folderWith({ "b.conll": columns }), "b.conll");
  const config = JSON.stringify({ corpora: { all: { train: ["a.conll", outside] } } });
  const editor = await editorWith({ "a.conll": columns, "nestling.json": config }).open("a.conll");
  await reviewerIn(editor, "a.conll").decide("accept");
  expect(editor.buffer("a.conll")).toContain("Norway I-ORG|B-LOC");
  expect(readFileSync(outside, "utf8")).toBe(columns);
});

describe.skipIf(process.platform === "win32")(
  "nor is a file outside that a link in one of its folders leads to",
  () => {
    async function acceptFrom(opened: string, links: Record<string, string>) {
      const outside = folderWith({ "b.conll": columns, "d.conll": columns });
      const config = JSON.stringify({ corpora: { all: { train: ["a.conll", "data"] } } });
      const editor = editorWith({ "a.conll": columns, "data/c.conll": columns, "nestling.json": config });
      for (const [link, target] of Object.entries(links)) symlinkSync(join(outside, target), editor.path(link));
      await reviewerIn(await editor.open(opened), opened).decide("accept");
      expect(editor.buffer(opened)).toContain("Norway I-ORG|B-LOC");
      expect(readFileSync(join(outside, "b.conll"), "utf8")).toBe(columns);
      return editor;
    }

    test.each([{ "data/b.conll": "b.conll" }, { "data/more": "." }])("by %o", async (links) => {
      expect((await acceptFrom("a.conll", links)).onDisk("data/c.conll")).toContain("Norway I-ORG|B-LOC");
    });

    test("when the accept starts from another such file", () =>
      acceptFrom("data/d.conll", { "data/b.conll": "b.conll", "data/d.conll": "d.conll" }));
  },
);

describe("a step that has lapsed", () => {
  const pair = { "a.conll": columns, "b.conll": columns };
  const from = columns.indexOf("Norway I-ORG") + "Norway I-ORG".length;
  const edits = [{ range: { from, to: from }, newText: "|B-LOC" }];

  /** A dead server has left its journal, and a living process has its id. */
  async function afterCrash({ hasWritten }) {
    const editor = editorWith(pair);
    const journal = new Journal(editor.folder, "step");
    journal.begin(new Map([[editor.path("b.conll"), reversalOf(columns, edits)]]));
    if (hasWritten) journal.write(editor.path("b.conll"), edits, columns);
    const entry = ".nestling/journal/step.json";
    writeFileSync(editor.path(entry), JSON.stringify({ ...JSON.parse(editor.onDisk(entry)), pid: process.ppid }));
    (await editor.open("a.conll")).diagnostics("a.conll");
    return editor;
  }

  function waitFiveMinutes() {
    vi.setSystemTime(Date.now() + 301_000);
    onTestFinished(() => void vi.useRealTimers());
  }

  test("is rolled back although its server's process id is in use again", async () => {
    const editor = await afterCrash({ hasWritten: true });
    expect(editor.onDisk("b.conll")).toContain("|B-LOC");
    waitFiveMinutes();
    editor.diagnostics("a.conll");
    expect(editor.onDisk("b.conll")).toBe(columns);
    expect(editor.messages).toEqual(["An interrupted bulk action was rolled back."]);
  });

  test("does not take the same accept, made again, with it", async () => {
    const editor = await afterCrash({ hasWritten: false });
    const panel = reviewerIn(editor, "a.conll");
    const verdicts = (await panel.queue()).group!.mentions.map(({ target }) => ({ ...target, verdict: "accept" }));
    waitFiveMinutes();
    await panel.server.decide({ verdicts });
    editor.diagnostics("a.conll");
    expect(editor.onDisk("b.conll")).toContain("|B-LOC");
  });

  test("records nothing if it wakes to find itself rolled back", async () => {
    const editor = await editorWith(pair).open("a.conll");
    const applyEdit = editor.applyEdit.bind(editor);
    vi.spyOn(editor, "applyEdit").mockImplementationOnce((label, edit) => {
      for (const journal of Journal.allIn(editor.folder)) journal.recover(false, () => true);
      return applyEdit(label, edit);
    });
    await expect(reviewerIn(editor, "a.conll").decide("accept")).rejects.toThrow("another window rolled it back");
    expect([editor.buffer("a.conll"), editor.onDisk("b.conll")]).toEqual([columns, columns]);
    expect(new DecisionLog(editor.folder).standing()).toEqual([]);
  });
});

test("a file that another window writes while a step is planned is left as that window wrote it", async () => {
  const { editor, panel } = await start();
  const log = editor.service.project!.decisions;
  const forFile = log.forFile.bind(log);
  const { mentions } = (await panel.queue()).group!;
  vi.spyOn(log, "forFile").mockImplementation((file) => {
    writeFileSync(editor.path("closed.conll"), `Theirs O\n\n${columns}`);
    return forFile(file);
  });
  const verdicts = mentions.map(({ target }) => ({ ...target, verdict: "accept" as const }));
  await expect(panel.server.decide({ verdicts })).rejects.toThrow(/closed.conll changed meanwhile/);
  expect(editor.onDisk("closed.conll")).toBe(`Theirs O\n\n${columns}`);
});
