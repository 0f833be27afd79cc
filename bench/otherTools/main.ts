/** Does each format that `convert` writes load in its own tool's library, with the entities that went in? */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { alignColumns } from "../../server/src/cli/columns";
import { spanText, type Document } from "../../server/src/corpus/document";
import { flatLayer } from "../../server/src/corpus/nesting";
import { convert, type ConvertOptions } from "../../server/src/formats/convert/convert";
import { writeOutput } from "../../server/src/formats/convert/writeOutput";
import { readCorpus } from "../../server/src/formats/readCorpus";

/** Each has a loader of this name in load.py. */
const LOADERS: Record<string, ConvertOptions> = {
  spacy: { to: "spacy" },
  gliner: { to: "gliner" },
  label_studio: { to: "label-studio" },
  pybrat: { to: "brat" },
  seqscore: { to: "conll", flat: true },
  datasets: { to: "jsonl" },
};

const paths = process.argv.slice(2);
if (paths.length === 0) {
  throw new Error(
    "Usage: npm run bench:tools -- PATH..., after pip install spacy gliner label-studio-sdk pybrat seqscore datasets",
  );
}

/** White space is left out, since formats of tokens do not keep it. */
const keyOf = (type: string, text: string): string => `${type} ${text.normalize().replace(/[\s\p{Cf}]/gu, "")}`;

function entitiesOf(documents: readonly Document[], { flat }: ConvertOptions): string[] {
  return documents.flatMap((document) =>
    document.sentences.flatMap((sentence) =>
      (flat ? flatLayer(sentence.entities) : sentence.entities).map((entity) =>
        keyOf(entity.type, spanText(document, sentence, entity)),
      ),
    ),
  );
}

const folder = mkdtempSync(join(tmpdir(), "nestling-tools-"));
const rows = paths.flatMap((path, index) => {
  const { files, documents } = readCorpus([path]);
  return Object.entries(LOADERS).map(([loader, options]) => {
    const out = join(folder, `${index}-${loader}`);
    writeOutput(convert(files, options).output, out, [], false);
    const printed = execFileSync("python", [join(__dirname, "load.py"), loader, out], {
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    const loaded = (JSON.parse(printed) as [string, string][]).map(([type, text]) => keyOf(type, text));
    const written = entitiesOf(documents, options);
    const isSame = written.sort().join("\n") === loaded.sort().join("\n");
    if (!isSame) process.exitCode = 1;
    return [`${path} --to ${options.to}`, loader, written.length, loaded.length, isSame ? "yes" : "NO"];
  });
});
rmSync(folder, { recursive: true });
console.log(alignColumns([["", "Library", "Written", "Loaded", "The same"], ...rows]));
