import type { Command } from "commander";
import { UserError } from "../base/errors";
import { reportProgress } from "../base/progress";
import { spanText } from "../corpus/document";
import type { Entity } from "../corpus/span";
import { entityOf } from "../decisions/settle";
import type { FormatName, Problem } from "../formats/annotatedFile";
import { sentenceAt } from "../formats/changes";
import { rangeOf } from "../formats/prose";
import { counted } from "../formats/wording";
import type { CorpusSentence } from "../project/corpus";
import { Doubts, LONGEST_DOUBTED, type DoubtOptions } from "../review/doubts";
import { corpusOf, workspaceFor } from "../review/start";
import { trainingOf } from "../runs/ranking";
import { formatOption, locate, readInput } from "./input";
import { modelAfterReading, type ModelOptions } from "./model";
import { deviceOption, threadsOption } from "./runOptions";

interface Options extends ModelOptions {
  readonly format?: FormatName;
}

export function addDoubtsCommand(program: Command): void {
  program
    .command("doubts")
    .description("print as JSONL the outermost labels that are probably wrong or missing, likeliest first")
    .argument("<path...>", "annotated files or folders of one project")
    .option("--model <dir>", "the folder of a run, which judges the sentences that it was not trained on")
    .addOption(deviceOption())
    .addOption(threadsOption())
    .addOption(formatOption())
    .addHelpText("after", "\nExample:\n  nestling doubts train.conll | head -20")
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  const input = readInput(paths, options, workspaceFor(paths));
  const corpus = await corpusOf(input);
  if (corpus.types.size === 0)
    throw new UserError(`${paths.join(", ")} has no labels to doubt.`, "Give labelled files.");
  const files = new Map(input.files.map((file) => [file.textPath, file]));
  const isWanted = ({ path }: CorpusSentence): boolean => files.has(path);
  const doubts = await Doubts.about(corpus, {
    isWanted,
    ...(await doubtOptions(corpus.sentences.filter(isWanted), options)),
  });

  const found = doubts.all.map((doubt) => {
    const { path, at, tokens } = doubt.sentence;
    const { documents } = files.get(path)!;
    const [document, sentence] = [documents[at.documentIndex]!, sentenceAt(documents, at)!];
    const named = (entity: Entity | null): object | null =>
      entity && { ...entityOf(entity), text: spanText(document, sentence, entity) };
    const range = rangeOf(sentence, (doubt.label ?? doubt.instead)!);
    const place: Problem = { path, range, severity: "info", code: doubt.kind, message: "", fixes: [] };
    const record = {
      doc_id: document.id,
      tokens,
      label: named(doubt.label),
      instead: named(doubt.instead),
      score: +doubt.score.toPrecision(4),
    };
    return { place, record: { ...record, kind: doubt.kind, evidence: doubts.evidenceFor(doubt) } };
  });
  const places = locate(
    found.map(({ place }) => place),
    paths,
  );
  places.forEach(({ file, line }, index) => console.log(JSON.stringify({ ...found[index]!.record, file, line })));
  console.error(`${counted(found.length, "doubt")}. The further down the list, the fewer are real errors.`);
}

/** The model of `--model` for the sentences that it was not trained on, and a display of the tagger's progress. */
export async function doubtOptions(
  sentences: readonly CorpusSentence[],
  options: ModelOptions,
): Promise<Pick<DoubtOptions, "model" | "onProgress">> {
  const overlong = sentences.filter(({ tokens }) => tokens.length > LONGEST_DOUBTED).length;
  if (overlong > 0)
    console.error(
      `Skipped ${counted(overlong, "sentence")} of over ${LONGEST_DOUBTED} tokens. Split such sentences first.`,
    );
  const lexicon = options.model === undefined ? undefined : trainingOf(options.model).lexicon;
  const unseen = lexicon ? sentences.filter((sentence) => !lexicon.wasBuiltFrom(sentence)) : [];
  if (lexicon) console.error(`The model judges the ${counted(unseen.length, "sentence")} that it was not trained on.`);
  const model = unseen.length > 0 ? await modelAfterReading(unseen, options) : undefined;
  if (unseen.length < sentences.length)
    console.error(`Cross-validating a tagger for ${counted(sentences.length - unseen.length, "sentence")}.`);
  return { model, onProgress: (share) => reportProgress("cross-validating", share) };
}
