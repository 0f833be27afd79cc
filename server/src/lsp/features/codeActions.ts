import { CodeActionKind, type CodeAction, type Command } from "vscode-languageserver";
import { UserError } from "../../base/errors";
import type { Fix, Problem } from "../../formats/annotatedFile";
import type { Suggestion } from "../../review/ranking";
import type { CommandName } from "../commands";
import { referenceTo } from "../commands/arguments";
import type { Cursor } from "../cursor";
import { fingerprintOf } from "../editing/history";
import { nameOf, type Mention } from "../places";
import { reviewOffers } from "../review/quickFixes";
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

function decisions(service: Service, cursor: Cursor, mention: Mention<Suggestion>): CodeAction[] {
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

/** A plain edit wherever that is safe, since any editor can make and undo one. Otherwise the server sees to it. */
function acceptance(service: Service, cursor: Cursor, mention: Mention): Pick<CodeAction, "edit" | "command"> {
  const { textPath, annotationPath } = mention.file;
  const byServer = { command: command("nestling.accept", cursor, referenceTo(mention)) };
  try {
    const { edits, unheld, warnings } = service.decider.planAccept(mention);
    if (unheld.length > 0 || warnings.length > 0 || !service.delivery.editorCanSave(annotationPath)) return byServer;
    const plannedOn =
      annotationPath === textPath ? "" : fingerprintOf(service.workspace.buffers.textOf(annotationPath));
    return {
      edit: service.delivery.workspaceEdit([[annotationPath, edits]]),
      command: command("nestling.finishAccept", cursor, referenceTo(mention), plannedOn),
    };
  } catch (error) {
    // The command runs into the same refusal, and explains it.
    if (error instanceof UserError) return byServer;
    throw error;
  }
}

function repair({ delivery }: Service, cursor: Cursor, problem: Problem, fix: Fix): CodeAction {
  const isPlain = fix.path === cursor.path && delivery.editorCanSave(fix.path);
  return {
    title: fix.title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [problemDiagnostic(problem, cursor.text)],
    ...(isPlain
      ? { edit: delivery.workspaceEdit([[fix.path, fix.edits]]) }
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
