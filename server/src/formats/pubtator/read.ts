import { getOrCreate } from "../../base/collections";
import type { AnnotatedFile, Problem } from "../annotatedFile";
import { detectCounting, sameText, type Quotation } from "../brat/offsets";
import { readOnlyFile } from "../changes";
import { refuseDeepNesting } from "../limits";
import { markProse, placedInFile, type Excerpt } from "../prose";
import { isBlank, linesOf, rangeOfLine, type Line } from "../text";
import { quote } from "../wording";

const PASSAGE = /^([^\s|]+)\|[ta]\|/;
const MENTION = /^([^\t]+)\t(\d+)\t(\d+)\t([^\t]*)\t([^\t]*\S)/;
const RELATION = /^[^\t]+\t\D[^\t]*\t[^\t]+\t[^\t]/;

interface Article {
  /** The title and the abstract, with one character between, as the offsets count them. */
  prose: string;
  readonly excerpts: Excerpt[];
  readonly mentions: (Quotation & { readonly type: string; readonly line: Line })[];
}

export function isPubTator(text: string): boolean {
  return /^\s*([^\s|]+)\|t\|.*[\r\n]+\1(?:\|a\||\t\d+\t\d+\t)/.test(text.slice(0, 20_000));
}

/** `id|t|title`, `id|a|abstract`, and then a row for each mention and relation. */
export function readPubTator(path: string, text: string): AnnotatedFile {
  const articles = new Map<string, Article>();
  const articleOf = (id: string): Article =>
    getOrCreate(articles, id, () => ({ prose: "", excerpts: [], mentions: [] }));
  const problems: Problem[] = [];
  const skip = (line: Line, code: string, message: string): void =>
    void problems.push({ path, range: rangeOfLine(line), severity: "error", code, message, fixes: [], skipped: true });
  let relations = 0;
  for (const line of linesOf(text)) {
    const [lead, passageOf] = PASSAGE.exec(line.text) ?? [];
    const [, mentionOf, start, end, quoted, type] = MENTION.exec(line.text) ?? [];
    if (lead) {
      const article = articleOf(passageOf!);
      if (article.excerpts.length > 0) article.prose += "\n";
      article.excerpts.push({ inProse: article.prose.length, inFile: line.from + lead.length });
      article.prose += line.text.slice(lead.length);
    } else if (mentionOf) {
      const fragments = [{ start: Number(start), end: Number(end) }];
      articleOf(mentionOf).mentions.push({ fragments, text: quoted!, type: type!.trim(), line });
    } else if (RELATION.test(line.text)) relations++;
    else if (!isBlank(line.text))
      skip(
        line,
        "malformed-line",
        'This is not a PubTator line such as "7|t|Title" or "7<tab>0<tab>4<tab>Oslo<tab>LOC".',
      );
  }

  const read = [...articles].map(([id, { prose, excerpts, mentions }]) => {
    const offsets = detectCounting({ text: prose, bom: false }, mentions);
    const marks = mentions.flatMap(({ fragments: stated, text: quoted, type, line }) => {
      const fragments = offsets.rangesOf(stated) ?? [];
      const found = offsets.textOf(fragments);
      if (!isBlank(found) && sameText(found, quoted)) return { type, fragments, line };
      skip(line, "offset-mismatch", `These offsets give ${quote(found)}, but the row says ${quote(quoted)}.`);
      return [];
    });
    refuseDeepNesting(mentions.flatMap(({ fragments }) => fragments));
    const marked = markProse(prose, marks);
    return { marked, document: { id, sentences: placedInFile(marked.sentences, excerpts), prose } };
  });
  const documents = read.map(({ document }) => document);
  return {
    ...readOnlyFile("pubtator", path, documents, "Nestling reads PubTator files but does not write them."),
    problems,
    assumed: "PubTator",
    annotationRanges: (at, entity) =>
      read[at.documentIndex]?.marked.marksOf(at.sentenceIndex, entity).map(({ line }) => rangeOfLine(line)) ?? [],
    extras: () => ({ relations }),
  };
}
