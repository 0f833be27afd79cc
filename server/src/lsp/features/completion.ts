import { CompletionItemKind, type CompletionItem } from "vscode-languageserver";
import { completionsAt } from "../../formats/completion";
import type { Cursor } from "../cursor";

/** The tags or types that may stand at the cursor, likeliest first. */
export function completions({ file, path, text, range, corpus }: Cursor): CompletionItem[] {
  const found = path === file.annotationPath && completionsAt(file, text.text, range.from, corpus.types.keys());
  if (!found) return [];
  // What is being typed has just been read as a type of the corpus, and is no use as a choice.
  const typed = text.slice(found.range);
  return found.labels
    .filter((label) => label !== typed || label === "O")
    .map((label, index) => ({
      label,
      kind: CompletionItemKind.EnumMember,
      sortText: String(index).padStart(4, "0"),
      textEdit: { range: text.range(found.range), newText: label },
    }));
}
