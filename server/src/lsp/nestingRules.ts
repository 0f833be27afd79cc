import type { Fix } from "../formats/annotatedFile";
import { missingNestingRule } from "../formats/brat/nestingRule";
import { isBratFile } from "../formats/brat/read";
import { placeAt, type PlacedEntity } from "../project/places";
import type { Service } from "./service";

const offered = new WeakMap<Service, Set<string>>();

/**
 * Offers a BRAT project its first nesting rule. Once it has one, a nesting that lacks a rule is a diagnostic.
 * Returns at once: the offer can stay unanswered while the user goes on deciding.
 */
export function offerNestingRule(service: Service, { file: { textPath }, at, entity }: PlacedEntity): void {
  const missingRule = (): Fix | undefined => {
    const file = service.workspace.fileAt(textPath);
    const hasNoRules = file && isBratFile(file) && file.configuration.overlapRules.length === 0;
    return hasNoRules && placeAt(file, at) ? missingNestingRule(file, at, entity) : undefined;
  };
  const rule = missingRule();
  if (!rule || offered.get(service)?.has(rule.path)) return;
  offered.set(service, new Set(offered.get(service)).add(rule.path));
  service.inBackground(async () => {
    const question = "annotation.conf has no rule that allows this nesting, which brat marks if it validates.";
    if (!(await service.host.offer(question, rule.title))) return;
    await service.exclusively(async () => {
      const current = missingRule();
      if (current)
        await service.apply(textPath, {
          doing: "adding a nesting rule",
          edits: new Map([[current.path, current.edits]]),
        });
    });
  });
}
