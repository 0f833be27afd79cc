import { existsSync, realpathSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { absolutePath, isAtOrUnder } from "../../server/src/base/paths";
import { editableCorpora } from "../../server/src/config/config";
import { diskFiles } from "../../server/src/formats/files";
import { openAnnotated } from "../../server/src/formats/open";
import { readCorpus } from "../../server/src/formats/readCorpus";
import { pathOf } from "../../server/src/lsp/workspace/paths";
import { FakeEditor } from "./fakeEditor";

vi.mock("node:path", async (original) => (await original()).win32);
vi.mock("node:fs", async (original) => {
  const fs = await original();
  return {
    ...fs,
    existsSync: vi.fn(fs.existsSync),
    statSync: (path) => (path.endsWith("nestling.json") ? {} : undefined),
  };
});

test("a Windows folder holds its files, however the drive's letter is written", () => {
  // Off Windows, a URI keeps its slashes.
  const root = pathOf("file:///C%3A/My%20corpora/%C5%BD").replaceAll("/", "\\");
  expect(root).toBe("c:\\My corpora\\Ž");
  const isInside = (path) => isAtOrUnder(path, root);
  expect(["C:\\My corpora\\Ž", "C:\\My corpora\\Ž\\train.conll", "c:\\My corpora\\Ž\\a"].every(isInside)).toBe(true);
  expect(["D:\\My corpora\\Ž\\train.conll", "C:\\My corpora\\Žluť", "C:\\My corpora"].some(isInside)).toBe(false);
  expect(isAtOrUnder(root, "C:\\")).toBe(true);
});

test("the paths of nestling.json are spelt as the editor spells them, so that no file or run counts twice", () => {
  const text = JSON.stringify({ model: "C:/work/run", corpora: { news: { train: ["C:/work/train.conll"] } } });
  const read = vi.spyOn(diskFiles, "read");
  onTestFinished(() => read.mockRestore());
  read.mockImplementation((path) =>
    path.endsWith("nestling.json") ? { text, encoding: "utf8", bom: false } : undefined,
  );
  const { service } = new FakeEditor("c:\\work");
  expect(service.activeModel).toBe("c:\\work\\run");
  expect(service.project.corpora).toEqual([["c:\\work\\train.conll"]]);
});

test("a corpus's paths take the disk's letter case, but keep their links", () => {
  const onDisk = { "c:\\work\\Data\\a.conll": "C:\\work\\data\\a.conll", "c:\\work\\link": "C:\\work\\data" };
  const real = vi.spyOn(realpathSync, "native").mockImplementation((path) => onDisk[path] ?? path);
  existsSync.mockReturnValue(true);
  onTestFinished(() => (real.mockRestore(), existsSync.mockReset()));
  const corpora = { news: { train: ["Data/a.conll"], dev: ["link"], test: [] } };
  expect(editableCorpora("c:\\work", { corpora })).toEqual([["c:\\work\\data\\a.conll", "c:\\work\\link"]]);
});

test("a pair is read once, though its folder is named with another drive letter than its files get", () => {
  const texts = { "a.ann": "T1\tLOC 0 4\tOslo\n", "a.txt": "Oslo" };
  const files = {
    list: (path) => (/work$/.test(path) ? Object.keys(texts).map((name) => ({ name, isFolder: false })) : undefined),
    read: (path) => texts[path.slice(-5)] && { text: texts[path.slice(-5)], encoding: "utf8", bom: false },
  };
  const open = (path) => openAnnotated(absolutePath(path), files);
  expect(readCorpus(["C:\\work"], { files, open }).documents).toHaveLength(1);
});
