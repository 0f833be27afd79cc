import { describe, expect } from "vitest";
import { statisticsOf } from "../../server/src/corpus/statistics";
import { readMentionLists } from "../../server/src/formats/bsnlp/lists";
import { convert } from "../../server/src/formats/convert/convert";
import { diskFilesIn } from "../../server/src/formats/files";
import { readCorpus } from "../../server/src/formats/readCorpus";
import { corpusPath, corpusTest } from "../support/corpora";
import { entitiesIn, inMemory, pathOf } from "./support";

const disk = diskFilesIn((path) => (path.includes("conll2002") ? "latin1" : undefined));
const read = (path: string) => readCorpus([corpusPath(path)], { files: disk });

describe("the counts of public corpora, as docs/corpora.md lists them", () => {
  corpusTest.each([
    ["genia/train.conll", { sentences: 15_023, entities: 46_164, nested: 4379 }],
    ["genia/dev.conll", { sentences: 1669, entities: 4371, nested: 421 }],
    ["genia/test.conll", { sentences: 1854, entities: 5511, nested: 631 }],
    ["genia/test.jsonl", { sentences: 1854, entities: 5511, nested: 631 }],
    ["conll2003/eng.train", { documents: 946, sentences: 14_041, entities: 23_499, nested: 0 }],
    ["conll2003/eng.testa", { documents: 216, sentences: 3250, entities: 5942, nested: 0 }],
    ["conll2003/eng.testb", { documents: 231, sentences: 3453, entities: 5648, nested: 0 }],
    ["nerel/train", { documents: 746, entities: 44_737, nested: 9398, discontinuous: 127 }],
    ["nerel/dev", { documents: 94, entities: 5583, nested: 1136, discontinuous: 7 }],
    ["nerel/test", { documents: 93, entities: 5810, nested: 1192, discontinuous: 17 }],
    ["litbank/tsv", { documents: 100, sentences: 8562, entities: 13_912, nested: 2143 }],
    ["litbank/brat", { documents: 100, entities: 13_912, nested: 2143 }],
    ["germeval2014/NER-de-dev.tsv", { sentences: 2200, entities: 2886, nested: 212 }],
    ["germeval2014/NER-de-test.tsv", { sentences: 5100, entities: 6693, nested: 512 }],
    ["germeval2014/layered/germ.train.iob2", { sentences: 24_000, entities: 31_545, nested: 2466 }],
  ])("%s", (path, counts) => {
    expect(statisticsOf(read(path).documents)).toMatchObject(counts);
  });

  corpusTest.each([
    ["2017", 380, 6911],
    ["2019-sample", 73, 1180],
    ["2019-test", 1102, 16_524],
    ["2021-train", 3509, 59_527],
  ])("bsnlp/%s", (release, documents, rows) => {
    const { files } = read(`bsnlp/${release}`);
    expect(files.filter((file) => file.textPath !== file.annotationPath)).toHaveLength(documents);
    const { lists } = readMentionLists([corpusPath("bsnlp", release)]);
    expect(lists.flatMap(({ mentions }) => mentions)).toHaveLength(rows);
  });
});

describe("other tools' files", () => {
  corpusTest.each([
    ["bmes-chinese", 111, "BMES"],
    ["brat-chinese", 82, "with CRLF line ends"],
    ["brat-events", 68, "BRAT"],
    ["brat-full", 22, "BRAT"],
    ["conll2002/esp.testa", 4352, "IOB2"],
    ["conll2002/ned.testa", 2616, "IOB2"],
    ["conllu-misc", 1010, "name= of column 10"],
    ["conllu-plus", 25, "tokens in column 2, tags in column 4"],
    ["hipe-tsv", 665, "tags in columns 2, 7"],
    ["layered-genia", 4337 + 5474, "inner first"],
    ["ontonotes-brackets", 5, "brackets in column 11"],
    ["pipe-nested", 10, "BILOU"],
    ["slavicner-offsets", 50, "SlavicNER"],
    ["span-json-indices", 5365, "W2NER"],
    ["span-jsonl-chars", 7, "counted in characters"],
    ["span-jsonl-tokens", 4714, "counted in tokens"],
    ["uner-iob2", 1075, "tokens in column 2, tags in column 3"],
    ["wikiann", 14_146, 'after "en:"'],
    ["wnut17", 836 + 1079, "IOB2"],
  ])("%s is read, and keeps its entities as JSONL, columns and BRAT", (sample, entities, assumed) => {
    const corpus = read(`formats/${sample}`);
    expect(entitiesIn(corpus)).toHaveLength(entities);
    for (const file of corpus.files) expect(file.assumed).toContain(assumed);
    expect(corpus.problems.filter(({ skipped }) => skipped)).toEqual([]);

    const unspaced = (all: string[]) => all.map((entity) => entity.replace(/\s/g, "")).sort();
    for (const to of ["jsonl", "conll", "brat"] as const) {
      const { output } = convert(corpus.files, { to });
      const files = inMemory(typeof output === "string" ? { [`a.${to}`]: output } : Object.fromEntries(output));
      expect(unspaced(entitiesIn(readCorpus([pathOf(".")], { files }))), to).toEqual(unspaced(entitiesIn(corpus)));
    }
  });

  corpusTest.each([
    ["conlleval-output/output.txt", "holds chunks"],
    ["span-lines/dev.data", "seems to hold labels"],
  ])("%s is refused with what is supported", (sample, cause) => {
    expect(() => read(`formats/${sample}`)).toThrow(new RegExp(`${cause}.*Nestling reads column files`));
  });
});
