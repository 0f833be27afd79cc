import { Range, type ClientCapabilities, type Connection, type Position } from "vscode-languageserver";
import { UserError } from "../base/errors";
import { executeCommand } from "./commands";
import { Cursor } from "./cursor";
import { codeActions } from "./features/codeActions";
import { completions } from "./features/completion";
import { hover } from "./features/hover";
import { allMentions, definitions } from "./features/navigation";
import { folds, outline } from "./features/outline";
import type { Service } from "./service";

interface Request {
  readonly textDocument: { readonly uri: string };
  readonly position?: Position;
  readonly range?: Range;
}

const START = { line: 0, character: 0 };

/** Lines on each side of the cursor that are taken to be on screen, in an editor that does not say. */
const HALF_A_SCREEN = 30;

export function answerRequests(connection: Connection, service: Service, capabilities: ClientCapabilities): void {
  /** Ordinary files get no answer. Nor do unreadable ones, whose diagnostic already says why. */
  const answering =
    <Params extends Request, Result>(answer: (cursor: Cursor, params: Params) => Result) =>
    (params: Params): Result | null => {
      const { textDocument, position = START, range = Range.create(position, position) } = params;
      if (!service.host.paint && (params.position ?? params.range)) {
        const { line } = range.start;
        service.look(textDocument.uri, [{ first: line - HALF_A_SCREEN, last: line + HALF_A_SCREEN }]);
      }
      try {
        const cursor = Cursor.at(service, { uri: textDocument.uri, range });
        return cursor ? answer(cursor, params) : null;
      } catch (error) {
        if (error instanceof UserError) return null;
        throw error;
      }
    };

  const foldLimit = capabilities.textDocument?.foldingRange?.rangeLimit;
  connection.onCodeAction(
    answering((cursor, { context: { only } }) =>
      codeActions(service, cursor).filter(({ kind }) => only?.some((wanted) => kind?.startsWith(wanted)) ?? true),
    ),
  );
  connection.onHover(answering(hover));
  connection.onDocumentSymbol(answering(({ file, path, text }) => outline(file, path, text)));
  connection.onFoldingRanges(answering(({ file, text }) => folds(file, text, foldLimit)));
  connection.onDefinition(answering((cursor) => definitions(service, cursor)));
  connection.onCompletion(answering(completions));
  // Editors need a range on the cursor's line, and any will do.
  connection.onPrepareRename(
    answering(({ entities: [mention], location }) =>
      mention ? { range: location.range, placeholder: mention.entity.type } : null,
    ),
  );
  // A rename is a step like any other, so the server makes its edits and leaves the editor none to make.
  connection.onRenameRequest(
    answering(({ entities: [mention], location }, { newName }) => {
      if (mention) void executeCommand(service, "nestling.renameType", [location, mention.entity.type, newName]);
      return { changes: {} };
    }),
  );
  connection.onReferences(answering((cursor) => allMentions(service, cursor)));
}
