import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { nestling } from "../support/cli";
import { folderWith } from "../support/folder";
import { conll, openProject } from "../support/project";

const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_EDITOR: "true" };
const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" });
const commit = (cwd: string) => (git(cwd, "add", "-A"), git(cwd, "commit", "-m", "Label"));
const pull = (cwd: string, from: string, how: string) =>
  spawnSync("git", ["pull", how, from, "main"], { cwd, env, encoding: "utf8" });

const towns = "Oslo Bergen Molde Narvik Alta Hamar Larvik Moss Halden Skien Voss Geilo Otta Lom Askim Horten".split(
  " ",
);
const sentences = [
  "[ORG Bank of Norway] met [ORG Sweden Rail] today",
  "[ORG Air Finland] flies",
  ...towns.map((town) => `[ORG ${town} City Council] meets in [LOC ${town}]`),
];

function brat(markup: string[]) {
  const lines: string[] = [];
  let text = "";
  for (const [, type, words, plain] of `${markup.join(" .\n")} .\n`.matchAll(/\[(\w+) ([^\]]+)\]|([^[]+)/g)) {
    if (words) lines.push(`T${lines.length + 1}\t${type} ${text.length} ${text.length + words.length}\t${words}\n`);
    text += words ?? plain;
  }
  return { "news.txt": text, "news.ann": `${lines.join("")}R1\tMet Arg1:T1 Arg2:T2\n` };
}

function clones(files: Record<string, string>, overlap: number) {
  const config = JSON.stringify({ version: 1, annotators: ["kim", "sam"], overlap });
  const origin = folderWith(
    Object.fromEntries(
      Object.entries({ ...files, "nestling.json": config }).map(([name, text]) => [`my corpus/${name}`, text]),
    ),
  );
  git(origin, "init", "-b", "main");
  git(origin, "add", "-A");
  git(origin, "-c", "user.name=lee", "-c", "user.email=lee@example.org", "commit", "-m", "Start");
  return ["kim", "sam"].map((author) => {
    const clone = folderWith();
    git(
      clone,
      "clone",
      "-c",
      "grep.lineNumber=true",
      "-c",
      `user.name=${author}`,
      "-c",
      `user.email=${author}@example.org`,
      origin,
      ".",
    );
    const folder = join(clone, "my corpus");
    const run = (...args: string[]) => nestling(args, { cwd: folder });
    const json = async (...args: string[]) => JSON.parse((await run(...args, ".", "--json")).stdout);
    return { clone, folder, run, json, open: () => openProject(folder, { author }) };
  });
}

const wordsOf = ({ examples: [{ sentence, outer }] }) => sentence.tokens.slice(outer.start, outer.end).join(" ");
const firstWordAs = (type: string, { examples: [{ outer }] }) => ({
  inner: [{ start: outer.start, end: outer.start + 1, type }],
});

describe.each([
  ["CoNLL", "news.conll", { "news.conll": conll(...sentences) }],
  ["BRAT", "news.ann", brat(sentences)],
])("%s", (_, name, files) => {
  test.each(["--no-rebase", "--rebase"])("two people share, pull %s, measure and adjudicate", async (how) => {
    const [kim, sam] = clones(files, 0.4);
    let [hers, his] = [await kim.open(), await sam.open()];
    const asked = ({ review }, kind: string) =>
      [...review.questions({ mode: "cards" })].filter((each) => each.kind === kind);
    const [herCards, hisCards] = [hers, his].map((each) => asked(each, "card").map(wordsOf));
    expect(Math.min(herCards.length, hisCards.length)).toBeGreaterThan(0);
    expect(herCards.filter((words) => hisCards.includes(words))).toEqual([]);
    const [herBlind, hisBlind] = [hers, his].map((each) =>
      asked(each, "blind").filter((card) => wordsOf(card).endsWith("Council")),
    );
    expect(herBlind.map(wordsOf)).toEqual(hisBlind.map(wordsOf));
    expect(herBlind.length).toBeGreaterThanOrEqual(4);

    // They agree on one card, differ on the type in the next and on presence in the third. Sam leaves the fourth.
    for (const card of herBlind.slice(0, 4)) await hers.answer(card, firstWordAs("LOC", card));
    await his.answer(hisBlind[0], firstWordAs("LOC", hisBlind[0]));
    await his.answer(hisBlind[1], firstWordAs("GPE", hisBlind[1]));
    await his.answer(hisBlind[2], { inner: [] });
    commit(sam.clone);
    await hers.decide("accept", "LOC Norway", "Bank of Norway");
    await his.decide("accept", "LOC Sweden", "Bank of Norway");
    for (const { clone } of [kim, sam]) commit(clone);
    const pulled = pull(sam.clone, kim.clone, how);
    expect(pulled.status, pulled.stderr + pulled.stdout).toBe(0);
    expect(git(sam.clone, "status", "--porcelain")).toBe("");

    his = await sam.open();
    expect(his.labels("Bank of Norway")).toEqual(expect.arrayContaining(["LOC Norway", "LOC Sweden"]));
    const { problems } = await sam.json("check");
    expect(problems.map(({ code }) => code)).toEqual(["dispute", "dispute"]);
    expect((await sam.run("check", ".", "--strict")).status).toBe(1);
    expect(await sam.json("stats")).toMatchObject({ nested: 4 });
    const exported = await sam.run("convert", ".", "--to", "jsonl");
    expect(exported.stderr).toContain("Left out 3 disputed labels");
    expect(exported.stdout).not.toContain("GPE");

    // Kim's answer to the fourth card has arrived, and Sam is still asked it blind.
    const waiting = asked(his, "blind").find((card) => wordsOf(card) === wordsOf(hisBlind[3]));
    expect(waiting.examples[0].proposed).toEqual([]);
    expect(his.review.isHidden(waiting.examples[0].sentence.tokens, waiting.examples[0].outer)).toBe(true);
    await his.answer(waiting, firstWordAs("LOC", waiting));

    const pair = {
      authors: ["kim", "sam"],
      cards: 4,
      blind: 4,
      both: 2,
      marked: [4, 3],
      disagreements: { presence: 1, type: 1, boundary: 0 },
    };
    expect(await sam.json("agree")).toMatchObject({ pairs: [{ ...pair, f1: expect.closeTo(4 / 7) }], disputes: 2 });

    for (const words of [1, 2].map((index) => wordsOf(hisBlind[index]))) {
      expect(his.next().kind).toBe("dispute");
      const dispute = asked(his, "dispute").find((each) => wordsOf(each) === words);
      expect(dispute.sides.map(({ authors }) => authors).sort()).toEqual([["kim"], ["sam"]]);
      await his.answer(dispute, { side: dispute.sides.findIndex(({ authors }) => authors[0] === "sam") });
    }
    commit(sam.clone);
    expect(pull(kim.clone, sam.clone, how)).toMatchObject({ status: 0 });
    hers = await kim.open();
    expect((await kim.run("check", ".", "--strict")).status).toBe(0);
    expect(hers.labels(wordsOf(hisBlind[1]))).toContain(`GPE ${wordsOf(hisBlind[1]).split(" ")[0]}`);
    expect(await kim.json("stats")).toMatchObject({ nested: 5 });
    expect(await kim.json("agree")).toMatchObject({ pairs: [pair], disputes: 0 });
    expect(asked(hers, "blind").map(wordsOf)).not.toContain(wordsOf(hisBlind[1]));
  });

  test("a label that one keeps and the other deletes is a dispute", async () => {
    const [kim, sam] = clones(files, 0);
    const [hers, his] = [await kim.open(), await sam.open()];
    for (const each of [hers, his]) await each.decide("accept", "LOC Finland", "Air Finland");
    await his.decide("reject", "LOC Finland", "Air Finland");
    for (const { clone } of [kim, sam]) commit(clone);
    expect(pull(sam.clone, kim.clone, "--no-rebase").status).toBe(0);
    const merged = await sam.open();
    expect(merged.next().sides).toMatchObject([{ authors: ["kim"] }, { authors: ["sam"], inner: [] }]);
    await merged.answer(merged.next(), { side: 1 });
    expect(merged.labels("Air Finland")).toEqual(["ORG Air Finland"]);
    expect(merged.review.status().disputes).toBe(0);
  });

  test.each(["under way", "committed"])("a merge without the driver is mended when it is %s", async (state) => {
    const [kim, sam] = clones(files, 0);
    const [hers, his] = [await kim.open(), await sam.open()];
    await hers.decide("accept", "LOC Norway", "Bank of Norway");
    await hers.decide("reject", "ORG Air Finland", "Air Finland");
    await his.decide("accept", "ORG Bank of", "Bank of Norway");
    for (const { clone } of [kim, sam]) commit(clone);
    rmSync(join(sam.clone, ".git/info/attributes"));
    expect(pull(sam.clone, kim.clone, "--no-rebase").status).toBe(1);
    if (state === "committed") commit(sam.clone);

    expect(await sam.run("mend", ".")).toMatchObject({ status: 0, stdout: `Mended ${name}.\n` });
    expect((await sam.json("check")).problems).toEqual([]);
    const mended = await sam.open();
    expect(mended.labels("Bank of Norway")).toEqual([
      "ORG Bank of Norway",
      "ORG Bank of",
      "LOC Norway",
      "ORG Sweden Rail",
    ]);
    expect(mended.labels("Air Finland")).toEqual([]);
  });

  test.each(["--no-rebase", "--rebase"])("an edit by hand that clashes with an answer stops a pull %s", async (how) => {
    const [kim, sam] = clones(files, 0);
    const hers = await kim.open();
    const sentence = hers.find("Oslo City");
    const ruling = (verdict, type) => ({ ...sentence, verdict, entity: { start: 5, end: 6, type } });
    await hers.writer.apply(hers.project, { doing: "", rulings: [ruling("reject", "LOC"), ruling("accept", "GPE")] });
    // Neither an answer that was undone nor one about other words excuses the edit.
    const his = await sam.open();
    await his.decide("accept", "FAC Oslo", "Oslo City");
    await his.writer.apply(his.project, {
      doing: "",
      rulings: [{ ...ruling("accept", "FAC"), ...his.find("Oslo City") }],
    });
    await his.undo();
    writeFileSync(join(sam.folder, name), readFileSync(join(sam.folder, name), "utf8").replace("LOC", "FAC"));
    for (const { clone } of [kim, sam]) commit(clone);
    expect(pull(kim.clone, sam.clone, how)).toMatchObject({ status: 1, stderr: expect.stringContaining("not fit") });
  });

  test("blind cards alone give both people the same ones, in turn with drawn ones", async () => {
    const [kim, sam] = clones(files, 0.3);
    for (const each of [await kim.open(), await sam.open()])
      for (let count = 0; count < 3; count++) await each.answer(each.next({ mode: "blind" }), { inner: [] });
    for (const { clone } of [kim, sam]) commit(clone);
    expect(pull(sam.clone, kim.clone, "--no-rebase").status).toBe(0);
    expect((await sam.json("agree")).pairs[0].blind).toBeGreaterThanOrEqual(2);
    expect((await sam.json("review", "--status")).estimate).not.toBeNull();
  });

  test("a no to one type is compared only with an answer about that type", async () => {
    const [kim, sam] = clones(files, 0);
    const [hers, his] = [await kim.open(), await sam.open()];
    for (const [town, type] of [
      ["Oslo", "LOC"],
      ["Moss", "GPE"],
    ]) {
      const ruling = { ...hers.find(`${town} City`), entity: { start: 0, end: 1, type: "LOC" }, typeOnly: true };
      await hers.writer.apply(hers.project, { doing: "", rulings: [{ ...ruling, verdict: "reject" }] });
      await his.decide("accept", `${type} ${town}`, `${town} City`);
    }
    for (const { clone } of [kim, sam]) commit(clone);
    expect(pull(sam.clone, kim.clone, "--no-rebase").status).toBe(0);
    expect(await sam.json("agree")).toMatchObject({ pairs: [{ spans: 1, marked: [0, 1] }], disputes: 1 });
  });

  test("edits by hand that clash are left to a person, with markers", async () => {
    const [kim, sam] = clones(files, 0);
    for (const [{ clone, folder, run }, type] of [
      [kim, "GPE"],
      [sam, "FAC"],
    ] as const) {
      for (let time = 0; time < 2; time++) expect((await run("set-up-git", ".")).status).toBe(0);
      expect(readFileSync(join(clone, ".git/info/attributes"), "utf8").match(/merge=nestling/g)).toHaveLength(1);
      writeFileSync(join(folder, name), files[name].replace("LOC", type));
      commit(clone);
    }
    expect(pull(sam.clone, kim.clone, "--no-rebase")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("does not fit"),
    });
    expect(readFileSync(join(sam.folder, name), "utf8")).toMatch(/<<<<<<< ours\n.*FAC.*\n=======\n.*GPE/);
  });
});
