import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cliPath, nestling } from "../support/cli";
import { folderWith } from "../support/folder";

const home = mkdtempSync(join(tmpdir(), "nestling-"));
const model = join(home, "run");
const withModel = ["--model", model, "--device", "cpu"];

beforeAll(async () => {
  const rows = ["She O\nleft O\nthe O\nU.S. B-LOC\nin O\nspring O\n. O\n", "The O\nU.S. B-LOC\nis O\nfar O\n. O\n"];
  const corpus = Array.from({ length: 120 }, (_, index) => `Day${index} O\n${rows[index % 2]}`).join("\n");
  writeFileSync(join(home, "train.conll"), corpus);
  const trained = await nestling(
    ["train", "--train", "train.conll", "--epochs", "12", "--device", "cpu", "--out", model],
    { cwd: home },
  );
  expect(trained.status, trained.stderr).toBe(0);
});
afterAll(() => rmSync(home, { recursive: true, force: true }));

const linesOf = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("raw text is cut as the training data was, with offsets into it, and comes back from BRAT unchanged", async () => {
  const text = " 🚢 Today.\r\n\r\nShe left  the\r\nU.S. in spring.\n\n\n";
  const cwd = folderWith({ "note.txt": text });
  const { stdout } = await nestling(["predict", "note.txt", ...withModel], { cwd });
  const found = linesOf(stdout)
    .flatMap(({ entities }) => entities)
    .find((entity) => entity.text === "U.S.");
  expect([...text].slice(found.start_char, found.end_char).join("")).toBe("U.S.");

  writeFileSync(join(cwd, "found.jsonl"), stdout);
  await nestling(["convert", "found.jsonl", "--accept-scored", "--to", "brat", "--out", "brat"], { cwd });
  expect(readFileSync(join(cwd, "brat/note.txt"), "utf8")).toBe(text);
  expect(readFileSync(join(cwd, "brat/note.ann"), "utf8")).toContain(`LOC ${found.start_char} ${found.end_char}\tU.S.`);
});

test.each([
  ["prose", "The U.S. is far.\n", "stdin"],
  ["JSON lines", '{"id": 7, "text": "The U.S. is far."}\n', "7"],
])("%s on standard input is answered before the input ends", async (_, input, id) => {
  const child = spawn(process.execPath, [cliPath, "predict", "-", ...withModel]);
  child.stdin.write(input);
  const [answer] = await once(child.stdout, "data");
  expect(linesOf(String(answer))).toMatchObject([{ doc_id: id, tokens: ["The", "U.S.", "is", "far", "."] }]);
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a column file on standard input keeps its tokens", () => {
  const printed = execFileSync(process.execPath, [cliPath, "predict", "-", ...withModel], {
    input: "U O\n.S. O\n\nfar B-LOC\n",
  });
  expect(linesOf(String(printed)).map(({ tokens }) => tokens)).toEqual([["U", ".S."], ["far"]]);
});

test("a text in another encoding is refused at its place, and read with the option", async () => {
  const cwd = folderWith({ "note.txt": Buffer.from("So.\nMalmö.\n", "latin1") });
  expect(await nestling(["predict", "note.txt", ...withModel], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/note\.txt:2:5 .*--encoding/),
  });
  expect((await nestling(["predict", "note.txt", "--encoding", "latin1", ...withModel], { cwd })).stdout).toContain(
    "Malmö",
  );
});

test.each([
  ["use.mjs", 'import { loadModel } from "nestling";'],
  ["use.cjs", 'const { loadModel } = require("nestling");'],
])("%s tags a string through the package's name, and ends by itself", (name, header) => {
  const use = `loadModel(process.argv[2], { device: "cpu" }).then((model) => model.tag("🚢 The U.S. is far.")).then((found) => console.log(JSON.stringify(found)));`;
  const cwd = folderWith({ [name]: `${header}\n${use}` });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(dirname(dirname(cliPath)), join(cwd, "node_modules/nestling"), "junction");
  const found = JSON.parse(execFileSync(process.execPath, [name, model], { cwd, encoding: "utf8" }));
  expect(found).toContainEqual({ start: 7, end: 11, type: "LOC", text: "U.S.", score: expect.any(Number) });
});
