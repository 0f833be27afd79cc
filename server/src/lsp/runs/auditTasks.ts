import { randomInt } from "node:crypto";
import { resolve } from "node:path";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { countEach } from "../../base/collections";
import { readConfiguredCorpus } from "../../config/config";
import type { FormatName } from "../../formats/annotatedFile";
import type { RunSummary } from "../../protocol/runs";
import { auditable, draw } from "../../report/auditDraw";
import type { AuditItem } from "../../review/audit";
import { readScored } from "../../runs/store";

type Run = Pick<RunSummary, "directory" | "settings">;

/** From the scored split, which the run has not trained on. Only when that is used up, from the training files. */
export function drawForAudit({
  run,
  drawn,
  count,
}: {
  run: Run;
  drawn: readonly AuditItem[];
  count: number;
}): AuditItem[] {
  const random = xoroshiro128plus(randomInt(2 ** 31));
  const scored = readScored(run.directory).map(({ path, tokens, gold }) => ({ path, tokens, entities: gold }));
  const heldOut = draw(auditable(scored), drawn, count, random);
  if (heldOut.length === count) return heldOut;

  const { files } = readConfiguredCorpus(run.settings.train, { format: run.settings.format as FormatName | undefined });
  const training = files.flatMap(({ textPath, documents }) =>
    documents.flatMap(({ sentences }) =>
      sentences.map(({ tokens, entities }) => ({ path: resolve(textPath), tokens, entities })),
    ),
  );
  return [...heldOut, ...draw(auditable(training), [...drawn, ...heldOut], count - heldOut.length, random)];
}

/** The types that are labelled in the scored split or that the model considered there, the commonest labels first. */
export function typesOf({ directory }: { directory: string }): string[] {
  const scored = readScored(directory);
  const labelled = countEach(scored.flatMap(({ gold }) => gold.map(({ type }) => type)));
  const considered = scored.flatMap(({ candidates }) => candidates.map(({ type }) => type));
  return [...new Set([...labelled.keys(), ...considered])].sort(
    (a, b) => (labelled.get(b) ?? 0) - (labelled.get(a) ?? 0),
  );
}
