import { chmodSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { DecisionLog } from "../../server/src/decisions/log";
import { Journal } from "../../server/src/editing/journal";
import { reversalOf } from "../../server/src/editing/reversal";
import { editorWith, type FakeEditor } from "../lsp/fakeEditor";
import { brat, bsnlp, columns } from "../lsp/samples";
import { folderWith } from "../support/folder";

/** Awkward on purpose: no final line end, CRLF, UTF-16. */
const files = {
  "nestling.json": JSON.stringify({ corpora: { all: { train: ["."] } } }),
  "open.conll": columns,
  "closed.conll": columns.trimEnd().replaceAll("\n", "\r\n"),
  "wide.conll": Buffer.from(`\uFEFF${columns}`, "utf16le"),
  "a.txt": brat["a.txt"],
  "a.ann": brat["a.ann"].trimEnd(),
  ...bsnlp,
};
const bytesOf = (editor: FakeEditor) => Object.keys(files).map((name) => editor.onDisk(name, "latin1"));

async function start() {
  const editor = await editorWith(files).open("open.conll");
  return { editor, original: bytesOf(editor) };
}

function acceptAll(editor: FakeEditor, name = "open.conll", isAgreed = true) {
  editor.answers.push(isAgreed);
  return editor.quickFix(name, "Norway I-ORG", "Accept all mentions like");
}

test("a bulk accept previews its count, edits only the open file through the editor, and is one exact undo", async () => {
  const { editor, original } = await start();
  editor.type("open.conll", "agreed", "refused");
  const unsaved = editor.buffer("open.conll");
  const applyEdit = vi.spyOn(editor, "applyEdit");
  await acceptAll(editor);

  expect(editor.questions).toEqual(["Accept 5 mentions of LOC: Norway in 5 files? One undo takes it back."]);
  expect(applyEdit.mock.calls.flatMap(([, edit]) => edit.documentChanges)).toHaveLength(1);
  expect(editor.buffer("open.conll")).toBe(unsaved.replace("Norway I-ORG", "Norway I-ORG|B-LOC"));
  expect(editor.onDisk("open.conll")).toBe(columns);
  expect(editor.onDisk("closed.conll")).toContain("Norway I-ORG|B-LOC\r\n");
  expect(editor.onDisk("a.ann")).toContain("T4\tLOC 40 46\tNorway");

  await editor.run("undoLastDecision");
  expect(bytesOf(editor)).toEqual(original);
  expect([editor.buffer("open.conll"), editor.suggestions("open.conll")]).toEqual([unsaved, ["LOC: Norway"]]);
});

test("it leaves dev and test alone", async () => {
  const editor = await editorWith({ "train.conll": columns, "dev.conll": columns, "test.conll": columns }).open(
    "train.conll",
  );
  await acceptAll(editor, "train.conll");
  expect([editor.buffer("train.conll").includes("|"), editor.onDisk("dev.conll"), editor.onDisk("test.conll")]).toEqual(
    [true, columns, columns],
  );
});

test("undo keeps what was typed after the bulk accept", async () => {
  const { editor } = await start();
  await acceptAll(editor);
  editor.type("open.conll", "votes", "voted");
  await editor.run("undoLastDecision");
  expect(editor.buffer("open.conll")).toBe(columns.replace("votes", "voted"));
  expect(editor.onDisk("closed.conll")).toBe(files["closed.conll"]);
});

test("the editor's own undo in one file offers to undo the rest", async () => {
  const { editor, original } = await start();
  await acceptAll(editor);
  editor.answers.push(true);
  editor.type("open.conll", "|B-LOC", "");
  await expect.poll(() => bytesOf(editor), { timeout: 60_000 }).toEqual(original);
  expect(editor.questions.at(-1)).toBe("Undo it everywhere");
});

test("declining the preview changes nothing", async () => {
  const { editor, original } = await start();
  await acceptAll(editor, "open.conll", false);
  expect([bytesOf(editor), editor.messages]).toEqual([original, []]);
  expect(readdirSync(editor.folder)).not.toContain(".nestling");
});

test.each([
  ["the editor refuses its edit", (editor: FakeEditor) => vi.spyOn(editor, "applyEdit").mockResolvedValue(false)],
  ["an open file is read-only", (editor: FakeEditor) => chmodSync(editor.path("open.conll"), 0o444)],
  [
    "the decisions cannot be recorded",
    (editor: FakeEditor) => {
      editor.log = () => {};
      vi.spyOn(editor.service.project!.decisions, "append").mockImplementation(() => {
        throw new Error("The disk is full.");
      });
    },
  ],
])("nothing is left half done when %s", async (_, sabotage) => {
  const { editor, original } = await start();
  sabotage(editor);
  await acceptAll(editor);
  expect(editor.messages).toEqual([expect.stringMatching(/did not change|read-only|disk is full/)]);
  expect([bytesOf(editor), editor.buffer("open.conll")]).toEqual([original, columns]);
  expect([new Journal(editor.folder).openSteps, editor.suggestions("open.conll")]).toEqual([[], ["LOC: Norway"]]);
});

/** As a server leaves it that died after writing the first of two files. */
function interrupted() {
  const editor = editorWith({ "a.conll": columns, "b.conll": columns });
  const reversal = reversalOf(columns, [{ range: { from: 0, to: 0 }, newText: "New O\n" }]);
  new Journal(editor.folder).begin(
    "step",
    new Map(["a.conll", "b.conll"].map((name) => [editor.path(name), reversal])),
  );
  writeFileSync(editor.path("a.conll"), `New O\n${columns}`);
  return editor;
}

function restart(editor: FakeEditor) {
  editor.service.enter(editor.path("a.conll"));
  return editor.service.exclusively(() => new Promise(setImmediate));
}

test("a restart rolls back an interrupted action", async () => {
  const editor = interrupted();
  await restart(editor);
  expect([editor.onDisk("a.conll"), editor.onDisk("b.conll")]).toEqual([columns, columns]);
  expect([editor.messages, new Journal(editor.folder).openSteps]).toEqual([
    ["An interrupted action was rolled back."],
    [],
  ]);
});

test("a restart keeps an action that reached the log", async () => {
  const editor = interrupted();
  new DecisionLog(editor.folder).append([{ verdict: "edit", doing: "a test" }], "step", "kim");
  await restart(editor);
  expect(editor.onDisk("a.conll")).toMatch(/^New/);
});

test("a restart leaves alone a file that was edited since, and keeps what the journal knew of it", async () => {
  const editor = interrupted();
  writeFileSync(editor.path("a.conll"), "Mine O\n");
  await restart(editor);
  expect([editor.onDisk("a.conll"), editor.messages]).toEqual([
    "Mine O\n",
    [expect.stringMatching(/except in .*a\.conll/)],
  ]);
  expect(new Journal(editor.folder).reversalsOf("step").size).toBe(2);
});

test("a journal that cannot be rolled back stays, and says why", async () => {
  const editor = interrupted();
  chmodSync(editor.path("a.conll"), 0o444);
  await restart(editor);
  expect([editor.messages, new Journal(editor.folder).openSteps]).toEqual([
    [expect.stringMatching(/could not be rolled back.*read-only/)],
    ["step"],
  ]);
});

test("a journal that came with the folder changes nothing but the corpus", async () => {
  const editor = editorWith({ "a.conll": columns, "notes.md": "" });
  const outside = join(folderWith({ "a.conll": columns }), "a.conll");
  const planted = (text: string) => reversalOf(`x${text}`, [{ range: { from: 0, to: 1 }, newText: "" }]);
  new Journal(editor.folder).begin(
    "step",
    new Map([
      [outside, planted(columns)],
      [editor.path("notes.md"), planted("")],
    ]),
  );
  await restart(editor);
  expect([readFileSync(outside, "utf8"), editor.onDisk("notes.md")]).toEqual([columns, ""]);
});

test("a step that wakes to find itself rolled back records nothing", async () => {
  const editor = await editorWith({ "a.conll": columns, "b.conll": columns }).open("a.conll");
  const applyEdit = editor.applyEdit.bind(editor);
  vi.spyOn(editor, "applyEdit").mockImplementationOnce((label, edit) => {
    const journal = new Journal(editor.folder);
    journal.rollBack(journal.openSteps[0], () => true);
    return applyEdit(label, edit);
  });
  await acceptAll(editor, "a.conll");
  expect(editor.messages).toEqual([expect.stringContaining("another window rolled it back")]);
  expect([editor.buffer("a.conll"), editor.onDisk("b.conll"), new DecisionLog(editor.folder).kept]).toEqual([
    columns,
    columns,
    [],
  ]);
});

test("a file that another window writes during the preview is left as that window wrote it", async () => {
  const { editor } = await start();
  editor.confirm = async () => (writeFileSync(editor.path("closed.conll"), `Theirs O\n\n${columns}`), true);
  await acceptAll(editor);
  expect(editor.messages).toEqual([expect.stringContaining("has changed")]);
  expect([editor.onDisk("closed.conll"), editor.buffer("open.conll")]).toEqual([`Theirs O\n\n${columns}`, columns]);
});

test("a corpus that nestling.json names outside the project is not written", async () => {
  const outside = join(folderWith({ "b.conll": columns }), "b.conll");
  const config = JSON.stringify({ corpora: { all: { train: ["a.conll", outside] } } });
  const editor = await editorWith({ "a.conll": columns, "nestling.json": config }).open("a.conll");
  await acceptAll(editor, "a.conll");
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
      await acceptAll(await editor.open(opened), opened);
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
