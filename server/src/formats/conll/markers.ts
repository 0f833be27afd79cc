/** Lines that are neither tokens nor comments: they start a document, end a sentence, or say nothing about the text. */
export type Marker = { readonly documentId: string | undefined } | "sentence end" | "nothing";

const DOCSTART = /^[\s"]*-DOCSTART(?:-(?:[\s",;|]|$)|\s+FILE\s+(\S+)|\s*$)/;
const DOCUMENT_COMMENT = /^#\s*(?:newdoc\b(?:\s+id\s*=(.*))?|(?:\w+:)?doc(?:ument)?_id\s*=(.*)|begin document\b(.*))/;
/** `<HEADLINE>`, `</s>` or `<doc id="7">` with nothing in the other columns. */
const ELEMENT = /^[\s"]*<(\/?[A-Za-z][\w:-]*)([^<>]*)>[\s,;"]*$/;

export function isDocumentStart(line: string): boolean {
  return line.includes("-DOCSTART") && DOCSTART.test(line);
}

export function markerOn(line: string): Marker | undefined {
  if (/^\w/.test(line)) return /^sep=.\s*$/.test(line) ? "nothing" : undefined;
  if (/^\s*(?:```\w*|-DOCSTART CONFIG .*)\s*$/.test(line)) return "nothing";
  if (isDocumentStart(line)) return { documentId: DOCSTART.exec(line)![1] };
  if (line.startsWith("-DOCEND-")) return "sentence end";
  const [, name, attributes] = ELEMENT.exec(line) ?? [];
  if (name === undefined) return undefined;
  if (/^(?:doc|document|text|article)$/i.test(name)) return { documentId: /\bid="?([^"\s]+)/.exec(attributes!)?.[1] };
  return attributes!.endsWith("/") ? "nothing" : "sentence end";
}

export function documentStartIn(comment: string): Marker | undefined {
  const match = DOCUMENT_COMMENT.exec(comment);
  return match ? { documentId: (match[1] ?? match[2] ?? match[3])?.trim() || undefined } : undefined;
}
