import { vi } from "vitest";
import type { Predictor } from "../../server/src/protocol/predictor";

export const lines = (...rows: string[]) => rows.map((row) => `${row}\n`).join("");

/** In each format, "Norway" is a LOC on its own and lies unlabelled inside "Bank of Norway". */
export const columns = lines(
  ...["Norway B-LOC", "votes O", ""],
  ...["Norway B-LOC", "waits O", ""],
  ...["The O", "Bank B-ORG", "of I-ORG", "Norway I-ORG", "agreed O"],
);

export const prose = "Norway votes.\nNorway waits.\nThe Bank of Norway agreed with Anna Berg.\n";

export const standoff = lines("T1\tLOC 0 6\tNorway", "T2\tLOC 14 20\tNorway", "T3\tORG 32 46\tBank of Norway");

export const brat = { "a.txt": prose, "a.ann": standoff };

export const bsnlp = {
  "news/raw/en/a.txt": `en-1\r\nen\n2020-01-01\r\n\nA title\r\n${prose}`,
  "news/annotated/en/a.out": lines(
    "en-1",
    "Bank of Norway\tBank of Norway\tORG\tORG-Bank",
    "Norway\tNorway\tLOC\tGPE-Norway",
  ),
};

/** A model that is sure of these words wherever they occur. */
export function scriptedModel(types: Record<string, string>, name = "scripted") {
  return {
    info: { name, fingerprint: name, types: Object.values(types), device: "cpu", reason: "It is scripted." },
    predict: vi.fn(async (sentences: readonly (readonly string[])[]) =>
      sentences.map((tokens) =>
        tokens.flatMap((token, start) =>
          types[token] ? { start, end: start + 1, type: types[token], probability: 0.999, logOdds: 12 } : [],
        ),
      ),
    ),
    dispose: vi.fn(),
  } satisfies Predictor;
}
