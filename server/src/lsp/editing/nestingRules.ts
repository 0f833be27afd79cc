import { missingNestingRule } from "../../formats/brat/nestingRule";
import { isBratFile } from "../../formats/brat/read";
import { messageOf } from "../../base/errors";
import type { Fix } from "../../formats/annotatedFile";
import { placeAt, type Mention } from "../places";
import type { Service } from "../service";

/** Offers a BRAT project its first nesting rule. Once it has one, a nesting that lacks a rule is a diagnostic. */
export class NestingRules {
  private readonly offered = new Set<string>();

  constructor(private readonly service: Pick<Service, "workspace" | "host" | "handEdits" | "exclusively">) {}

  /** Returns at once: the offer can stay unanswered while the user goes on deciding. */
  offerFor(accepted: Mention): void {
    const { host, handEdits } = this.service;
    const rule = this.missingRule(accepted);
    if (!rule || this.offered.has(rule.path)) return;
    this.offered.add(rule.path);
    const addRule = async (): Promise<void> => {
      const current = this.missingRule(accepted);
      if (current) await handEdits.edit("adding a nesting rule", current.path, current.edits, accepted.file.textPath);
    };
    host
      .offer("annotation.conf has no rule that allows this nesting, which brat marks if it validates.", rule.title)
      .then((isWanted) => (isWanted ? this.service.exclusively(addRule) : undefined))
      .catch((error: unknown) => host.tell("error", messageOf(error)));
  }

  private missingRule({ file: { textPath }, at, entity }: Mention): Fix | undefined {
    const file = this.service.workspace.fileAt(textPath);
    const hasNoRules = file && isBratFile(file) && file.configuration.overlapRules.length === 0;
    return hasNoRules && placeAt(file, at) ? missingNestingRule(file, at, entity) : undefined;
  }
}
