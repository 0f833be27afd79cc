import { UserError } from "../../base/errors";
import type { Handlers } from "../../protocol/panel";
import type { RunSummary } from "../../protocol/runs";
import type { AuditSheet, RunsServerApi } from "../../protocol/runsPanel";
import { itemsOf, projectOf } from "../../report/runAudit";
import { Audit, auditKey } from "../../review/audit";
import { readRun } from "../../runs/store";
import type { Services } from "../services";
import { requireRoot } from "./conditions";
import { inThread } from "./inThread";

export function auditHandlers(
  services: Services,
): Handlers<Pick<RunsServerApi, "audit" | "drawAudit" | "answerAudit">> {
  const auditOf = (run: RunSummary): Audit => new Audit(projectOf(run) ?? requireRoot(services));
  return {
    audit({ directory }) {
      const run = readRun(directory);
      return sheetOf(auditOf(run), run);
    },

    async drawAudit({ directory, count }) {
      const run = readRun(directory);
      const audit = auditOf(run);
      const fresh = await inThread("drawForAudit", { run, drawn: audit.items, count });
      if (fresh.length === 0) {
        throw new UserError("No entity of several words is left to draw.", "The audit already covers this corpus.");
      }
      audit.record(fresh);
      services.auditChanged();
      return sheetOf(audit, run);
    },

    answerAudit({ directory, key, inner }) {
      const audit = auditOf(readRun(directory));
      const item = audit.items.find((item) => auditKey(item) === key);
      if (!item) throw new UserError(`This entity is no longer in ${audit.path}.`, "Open the Audit tab again.");
      audit.record([{ ...item, inner }]);
    },
  };
}

async function sheetOf(audit: Audit, run: RunSummary): Promise<AuditSheet> {
  const items = itemsOf(audit, run).map((item) => ({
    key: auditKey(item),
    tokens: item.tokens,
    outer: item.outer,
    inner: item.inner,
  }));
  const types = await inThread("typesOf", { directory: run.directory });
  return { items, types: [...new Set([...types, ...items.map(({ outer }) => outer.type)])] };
}
