import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { nestling } from "../support/cli";
import { corpusPath, corpusTest } from "../support/corpora";
import { folderWith } from "../support/folder";
import { sentence } from "../support/sentences";

async function evaluate(files: Record<string, string>, gold: string, pred: string, ...more: string[]) {
  const result = await nestling(["evaluate", "--gold", gold, "--pred", pred, ...more], { cwd: folderWith(files) });
  return { ...result, scores: more.includes("--json") ? JSON.parse(result.stdout) : undefined };
}

const jsonl = (...markup: string[]) => markup.map((each) => `${JSON.stringify(sentence(each))}\n`).join("");

test("formats may differ, and every type gets its own scores", async () => {
  const files = {
    "gold.conll": "Oslo B-ORG|B-LOC\nBank I-ORG\n\nRiga B-LOC\n",
    "pred.jsonl": jsonl("[ORG [LOC Oslo] [LOC Bank]]", "Riga"),
  };
  expect((await evaluate(files, "gold.conll", "pred.jsonl", "--json")).scores).toMatchObject({
    within: { precision: 0.5, recall: 1, correct: 1, predicted: 2, gold: 1 },
    out: { precision: 1, recall: 0.5 },
    byType: { LOC: { overall: { f1: 0.5 } }, ORG: { overall: { f1: 1 } } },
  });
  const { stdout } = await evaluate(files, "gold.conll", "pred.jsonl", "--flat");
  expect(stdout).toMatch(/overall +100.0 +50.0 +66.7.*\nLOC +0.0 +0.0 .*Lenient mode/s);
});

test("an entity that begins with I- counts in lenient mode and not in strict mode", async () => {
  const files = { "gold.conll": "a O\nb B-LOC\nc I-LOC\n", "pred.conll": "a O\nb I-LOC\nc I-LOC\n" };
  const scoresWith = async (...more: string[]) =>
    (await evaluate(files, "gold.conll", "pred.conll", "--json", ...more)).scores;
  expect(await scoresWith()).toMatchObject({ mode: "lenient", overall: { f1: 1 } });
  expect(await scoresWith("--strict", "IOB2")).toMatchObject({ mode: "strict IOB2", overall: { f1: 0 } });
});

test("files with other texts fail with one message", async () => {
  const files = { "gold.jsonl": jsonl("[LOC Oslo] is far"), "pred.jsonl": jsonl("[LOC Oslo] was far") };
  expect(await evaluate(files, "gold.jsonl", "pred.jsonl")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(
      /^nestling: gold.jsonl has "is far" \(sentence 1, token 2\), but pred.jsonl has "was far"/,
    ),
  });
});

corpusTest("flat scores equal SeqScore's on CoNLL-2003 with perturbed predictions", async () => {
  const gold = corpusPath("conll2003", "eng.testb");
  const wrongTags = ["O", "I-PER", "B-LOC", "I-ORG", "B-MISC", "O", "I-LOC"];
  const perturbed = readFileSync(gold, "utf8")
    .split("\n")
    .map((line, index) =>
      index % 13 === 0 && !line.startsWith("-DOC") ? line.replace(/\S+$/, wrongTags[index % 7]!) : line,
    );
  const { scores } = await evaluate({ "pred.conll": perturbed.join("\n") }, gold, "pred.conll", "--json");
  // All types, LOC, MISC, ORG and PER, from SeqScore 0.9.0:
  // `seqscore score --labels BIO --repair-method conlleval --reference eng.testb pred.conll`.
  const counts = ({ overall: { gold, predicted, correct } }: typeof scores) => [gold, predicted, correct];
  expect([scores, ...Object.values(scores.byType)].map(counts)).toEqual([
    [5648, 7747, 5009],
    [1668, 2502, 1502],
    [702, 1162, 622],
    [1661, 2049, 1480],
    [1617, 2034, 1405],
  ]);
});

describe("--metric bsnlp", () => {
  const list = (id: string, ...rows: string[]) => [id, ...rows].join("\n").replaceAll("|", "\t");
  const gold = {
    "gold/brexit/annotated/pl/a.out": list(
      "pl-1",
      ...["Theresa May", "May", "Theresy May"].map((form) => `${form}|x|PER|PER-May`),
      ...["Unia Europejska|x|ORG|ORG-EU", "UE|x|ORG|ORG-EU", "Londyn|x|LOC|GPE-London", "Brexit|x|EVT|EVT-Brexit"],
    ),
  };
  const submission = {
    "pred/brexit/pl/a.out": list(
      "pl-1",
      "theresa may|x|PER",
      "May|x|PER",
      "Unia|x|ORG",
      "Londyn|x|LOC",
      "Londyn|x|LOC",
      "Brexit|x|PRO",
    ),
  };

  test("gives what the official evaluator gives on a small example", async () => {
    const { scores } = await evaluate({ ...gold, ...submission }, "gold", "pred", "--metric", "bsnlp", "--json");
    const expected = {
      strict: { precision: 3 / 5, recall: 3 / 7 },
      relaxedExact: { precision: 2 / 4, recall: 2 / 4 },
      relaxedPartial: { precision: 4 / 5, recall: 3 / 4 },
    };
    expect(scores).toMatchObject({ ...expected, byLanguage: { pl: expected }, byTopic: { brexit: expected } });
    expect(scores.byType.LOC.strict.f1).toBe(1);
  });

  test("lists the outermost entities of JSONL predictions, and counts a document without any response as missed", async () => {
    const files = {
      ...gold,
      "gold/brexit/annotated/pl/b.out": list("pl-2", "UE|x|ORG|ORG-EU"),
      "pred.jsonl": JSON.stringify({ doc_id: "brexit/pl/pl-1", ...sentence("[PER Theresa [PER May]] w [LOC Londyn]") }),
    };
    const { scores, stderr } = await evaluate(files, "gold", "pred.jsonl", "--metric", "bsnlp", "--json");
    expect(scores.strict).toMatchObject({ correct: 2, predicted: 2, gold: 8 });
    expect(stderr).toMatch(/no response for 1 gold document, such as brexit\/pl\/pl-2/);
  });

  corpusTest("equals the official evaluator in every topic, language and type", async () => {
    const gold = ["nord_stream", "ryanair"].map((topic) => corpusPath("bsnlp", "2021-train", topic, "annotated"));
    const pred = corpusPath("bsnlp", "scoring", "system-ulfri");
    const scores = JSON.parse(
      (await nestling(["evaluate", "--metric", "bsnlp", "--json", "--gold", ...gold, "--pred", pred])).stdout,
    );
    expect(scores).toMatchObject({
      strict: { found: 21_050, gold: 22_393, correct: 21_050, predicted: 22_776 },
      relaxedExact: { found: 16_890, gold: 17_718, correct: 16_890, predicted: 18_616 },
      relaxedPartial: { found: 17_237, gold: 17_718, correct: 21_731, predicted: 22_776 },
    });

    const sections = readFileSync(`${pred}.report.txt`, "utf8")
      .split(/^(?:1[abc]|2)\) .*$/m)
      .slice(1, 4);
    let compared = 0;
    for (const [index, metric] of ["relaxedPartial", "relaxedExact", "strict"].entries()) {
      // The report is a tree by indentation. Its rows for single documents have no counterpart here.
      const path: (typeof scores)[] = [];
      for (const [, tabs, name, ...figures] of sections[index]!.matchAll(/^(\t*)(.+):\tR=(\S+)\tP=(\S+)\tF=(\S+)/gm)) {
        const parent = path[tabs!.length - 1];
        const node = tabs
          ? (parent?.byType?.[name!] ?? parent?.byLanguage?.[name!] ?? parent?.byTopic?.[name!])
          : scores;
        path[tabs!.length] = node;
        if (!node) continue;
        const { recall, precision, f1 } = node[metric];
        expect([name, ...[recall, precision, f1].map((share) => share.toFixed(5))]).toEqual([name, ...figures]);
        compared++;
      }
    }
    expect(compared).toBeGreaterThan(350);
  });
});
