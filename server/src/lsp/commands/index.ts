import { messageOf, UserError } from "../../base/errors";
import { Declined } from "../../editing/editor";
import type { Service } from "../service";
import { annotate, applyFix, deleteEntity, resize, retype } from "./annotate";
import { annotateFile } from "./annotateFile";
import type { Command } from "./arguments";
import { addRule, decideAllLikeThis } from "./bulk";
import { chooseModel } from "./chooseModel";
import { accept, acceptAs, finishAccept, reject, undoLastDecision } from "./decide";
import { nextSuggestion, previousSuggestion } from "./navigate";
import { addColumn, chooseNesting } from "./nesting";
import { renameType } from "./renameType";

/** Those that package.json lists are in the palette. The others are for quick fixes. */
export const commands = {
  "nestling.accept": accept,
  "nestling.finishAccept": finishAccept,
  "nestling.reject": reject,
  "nestling.undoLastDecision": undoLastDecision,
  "nestling.nextSuggestion": nextSuggestion,
  "nestling.previousSuggestion": previousSuggestion,
  "nestling.annotate": annotate,
  "nestling.retype": retype,
  "nestling.resize": resize,
  "nestling.deleteEntity": deleteEntity,
  "nestling.renameType": renameType,
  "nestling.chooseNesting": chooseNesting,
  "nestling.addColumn": addColumn,
  "nestling.applyFix": applyFix,
  "nestling.chooseModel": chooseModel,
  "nestling.acceptAs": acceptAs,
  "nestling.acceptAllLikeThis": decideAllLikeThis("accept"),
  "nestling.rejectAllLikeThis": decideAllLikeThis("reject"),
  "nestling.addRule": addRule,
  "nestling.annotateFile": annotateFile,
} satisfies Record<string, Command>;

export type CommandName = keyof typeof commands;

/** A failure becomes one message to the user, and never a failed request. */
export async function executeCommand(service: Service, name: string, args: readonly unknown[] = []): Promise<void> {
  try {
    if (!Object.hasOwn(commands, name)) throw new UserError(`There is no command ${name}.`, "");
    await service.exclusively(() => commands[name as CommandName](service, ...args));
  } catch (error) {
    if (error instanceof Declined) return;
    if (!(error instanceof UserError)) service.host.log(error);
    service.host.tell("error", messageOf(error));
  }
}
