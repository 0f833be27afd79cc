import { expect, test, vi } from "vitest";
import { isAtOrUnder, pathOf } from "../../server/src/lsp/workspace/paths";

vi.mock("node:path", async (original) => (await original()).win32);

test("a Windows folder holds its files, however the drive's letter is written", () => {
  // Off Windows, a URI keeps its slashes.
  const root = pathOf("file:///C%3A/My%20corpora/%C5%BD").replaceAll("/", "\\");
  expect(root).toBe("c:\\My corpora\\Ž");
  const isInside = (path) => isAtOrUnder(path, root);
  expect(["C:\\My corpora\\Ž", "C:\\My corpora\\Ž\\train.conll", "c:\\My corpora\\Ž\\a"].every(isInside)).toBe(true);
  expect(["D:\\My corpora\\Ž\\train.conll", "C:\\My corpora\\Žluť", "C:\\My corpora"].some(isInside)).toBe(false);
  expect(isAtOrUnder(root, "C:\\")).toBe(true);
});
