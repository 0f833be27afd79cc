import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isStrictlyInside, sameEntity } from "../../server/src/corpus/span";
import { noEditor } from "../../server/src/editing/editor";
import { takeBack, undo } from "../../server/src/editing/inverse";
import { Writer } from "../../server/src/editing/writer";
import { readLabels } from "../../server/src/project/read";
import { Review } from "../../server/src/review/review";
import { corpusOf, workspaceFor } from "../../server/src/review/start";
import { Suggester } from "../../server/src/review/suggester";
import { named } from "./sentences";

/** The core on a folder, as a command starts it. Opening it again is a restart. */
export async function openProject(folder: string, { author = "kim", paths = ["."], ...options } = {}) {
  const given = paths.map((path) => join(folder, path));
  const input = readLabels(given, {}, workspaceFor([folder]));
  const corpus = await corpusOf(input);
  const { project } = corpus;
  const messages: string[] = [];
  const writer = new Writer(
    input.workspace,
    noEditor((message) => messages.push(message)),
    () => author,
  );
  const suggester = await new Suggester(corpus, options).ready();
  const review = new Review(suggester, { author });

  /** The nth sentence that has these words. */
  const find = (words: string, nth = 0) => {
    suggester.refresh();
    return corpus.sentences.filter(({ tokens }) => tokens.join(" ").includes(words))[nth]!;
  };
  /** `entity` is such as "LOC Norway". */
  const ruling = (verdict: "accept" | "reject", entity: string, words: string, nth = 0) => {
    const [type, ...text] = entity.split(" ");
    const { path, at, tokens } = find(words, nth);
    const start = tokens.findIndex((_, index) => text.every((word, offset) => tokens[index + offset] === word));
    return { path, at, tokens, verdict, entity: { start, end: start + text.length, type } };
  };
  const answer = (question, given) => writer.apply(project, review.stepFor([[question, given]]));
  return {
    ...{ workspace: input.workspace, corpus, project, writer, suggester, review, messages, find, ruling, answer },
    decide: (...args: Parameters<typeof ruling>) =>
      writer.apply(project, { doing: "a test", rulings: [ruling(...args)] }),
    undo: () => undo(writer, project),
    takeBack: (step: string) => takeBack(writer, project, step),
    labels: (words: string, nth = 0) => named(find(words, nth).tokens, find(words, nth).labels.entities),
    suggestions: (words: string, nth = 0) => named(find(words, nth).tokens, suggester.suggest(find(words, nth).labels)),
    next: (focus = {}) => review.questions(focus).next().value,
  };
}

/** What a reviewer who knows the right labels answers. */
export function rightAnswer({ pattern, examples }, goldOf) {
  const tokensOf = (example) => example.tokens ?? example.sentence.tokens;
  if (pattern === undefined)
    return { inner: goldOf(tokensOf(examples[0])).filter((each) => isStrictlyInside(each, examples[0].outer)) };
  const isRight = (example) => goldOf(tokensOf(example)).some((each) => sameEntity(each, example.proposed[0]));
  return { accept: true, except: examples.flatMap((example, index) => (isRight(example) ? [] : index)) };
}

/** The bytes of every file outside `.nestling`. */
export function corpusBytes(folder: string) {
  const names = readdirSync(folder, { recursive: true }).filter(
    (name) => !/^\.(nestling|git)\b/.test(name) && statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "latin1")]));
}

/** `[ORG Bank of Norway] lends` as a sentence of a column file. */
export function conll(...sentences: string[]) {
  const rows = (markup: string) =>
    markup.replace(/\[(\w+) ([^\]]+)\] ?|(\S+) ?/g, (_, type, words, word) =>
      word
        ? `${word} O\n`
        : words
            .split(" ")
            .map((each: string, index: number) => `${each} ${index ? "I" : "B"}-${type}\n`)
            .join(""),
    );
  return sentences.map(rows).join("\n");
}
