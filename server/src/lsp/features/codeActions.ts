import { CodeActionKind, type CodeAction, type Command } from "vscode-languageserver";
import { UserError } from "../../base/errors";
import { describeRule, type Rule } from "../../corpus/rules";
import { reversed } from "../../editing/reversal";
import { quote } from "../../formats/wording";
import type { Fix, Problem } from "../../formats/annotatedFile";
import type { Suggestion } from "../../ranking/ranker";
import type { CommandName } from "../commands";
import { referenceTo, ruling } from "../commands/arguments";
import type { Cursor } from "../cursor";
import { nameOf, textOf, type PlacedEntity } from "../../project/places";
import type { Service } from "../service";
import { problemDiagnostic, suggestionDiagnostic } from "./diagnostics";

/** With a whole file selected, a menu of every fix in it would help nobody. */
const MOST_SUBJECTS = 20;

export function codeActions(service: Service, cursor: Cursor): CodeAction[] {
  return [
    ...cursor.suggestions.slice(0, MOST_SUBJECTS).flatMap((mention) => decisions(service, cursor, mention)),
    ...cursor.problems
      .slice(0, MOST_SUBJECTS)
      .flatMap((problem) => problem.fixes.map((fix) => repair(service, cursor, problem, fix))),
    ...rewrites(cursor),
  ];
}

function decisions(service: Service, cursor: Cursor, mention: PlacedEntity<Suggestion>): CodeAction[] {
  const shared = { kind: CodeActionKind.QuickFix, diagnostics: [suggestionDiagnostic(mention, cursor.text)] };
  const reject = command("nestling.reject", cursor, referenceTo(mention));
  return [
    { ...shared, title: `Accept ${nameOf(mention)}`, isPreferred: true, ...acceptance(service, cursor, mention) },
    { ...shared, title: `Reject ${nameOf(mention)}`, command: reject },
    ...reviewOffers(mention).map(({ title, name, more = [] }) => ({
      ...shared,
      title,
      command: command(name, cursor, referenceTo(mention), ...more),
    })),
  ];
}

/** The quick fixes that go beyond accepting or rejecting one suggestion as it stands. */
function reviewOffers(mention: PlacedEntity<Suggestion>): { title: string; name: CommandName; more?: unknown[] }[] {
  const { type, outer } = mention.entity;
  const text = quote(textOf(mention, mention.entity));
  const retyping = { title: `Accept ${text} as another type…`, name: "nestling.acceptAs" } as const;
  if (!outer) return [retyping];
  const never: Rule = { type, inside: outer.type, action: "drop" };
  return [
    retyping,
    { title: `Accept all mentions like ${text}…`, name: "nestling.acceptAllLikeThis" },
    { title: `Reject all mentions like ${text}…`, name: "nestling.rejectAllLikeThis" },
    { title: `Reject by rule: ${describeRule(never)}`, name: "nestling.addRule", more: [never] },
    { title: `Reject or retype ${type} by another rule…`, name: "nestling.addRule" },
  ];
}

/** A plain edit wherever that is safe, since any editor can make and undo one. Otherwise the server sees to it. */
function acceptance(service: Service, cursor: Cursor, mention: PlacedEntity): Pick<CodeAction, "edit" | "command"> {
  const { annotationPath } = mention.file;
  const byServer = { command: command("nestling.accept", cursor, referenceTo(mention)) };
  try {
    const plan = service.writer.plan(cursor.corpus.project, { doing: "", rulings: [ruling(mention, "accept")] });
    const edits = plan.edits.get(annotationPath);
    if (!edits || plan.warnings.length > 0 || !service.documents.editorCanSave(annotationPath)) return byServer;
    const back = reversed(service.buffers.textOf(annotationPath), edits);
    return {
      edit: service.documents.workspaceEdit(plan.edits),
      command: command("nestling.finishAccept", cursor, referenceTo(mention), back),
    };
  } catch (error) {
    // The command runs into the same refusal, and explains it.
    if (error instanceof UserError) return byServer;
    throw error;
  }
}

function repair({ documents }: Service, cursor: Cursor, problem: Problem, fix: Fix): CodeAction {
  const isPlain = fix.path === cursor.path && documents.editorCanSave(fix.path);
  return {
    title: fix.title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [problemDiagnostic(problem, cursor.text)],
    ...(isPlain
      ? { edit: documents.workspaceEdit([[fix.path, fix.edits]]) }
      : { command: command("nestling.applyFix", cursor, fix.title) }),
  };
}

/** The palette's editing commands, for editors whose only menu is this one. */
function rewrites(cursor: Cursor): CodeAction[] {
  const hasSelection = cursor.range.from < cursor.range.to && cursor.tokens.length > 0;
  const onEntity = cursor.tokens.length <= 1 && cursor.entities.length > 0;
  const offers: [boolean, string, CommandName][] = [
    [hasSelection, "Annotate selection as…", "nestling.annotate"],
    [onEntity, "Change entity type…", "nestling.retype"],
    [onEntity && hasSelection, "Resize entity to selection", "nestling.resize"],
    [onEntity, "Delete entity", "nestling.deleteEntity"],
  ];
  return offers
    .filter(([applies]) => applies)
    .map(([, title, name]) => ({ title, kind: CodeActionKind.RefactorRewrite, command: command(name, cursor) }));
}

function command(name: CommandName, { location }: Cursor, ...more: unknown[]): Command {
  return { title: name, command: name, arguments: [location, ...more] };
}
