import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { alignColumns } from "../../server/src/cli/columns";
import type { Host } from "../../server/src/lsp/host";
import { reviewHandlers } from "../../server/src/lsp/review/panel";
import { Service } from "../../server/src/lsp/service";
import type { Queue } from "../../server/src/protocol/reviewPanel";
import { runProgram } from "../program";

const ROUNDS = 5;

/** An editor with no file open. */
const host: Host = {
  publish: () => {},
  showModel: () => {},
  applyEdit: () => Promise.resolve(false),
  save: () => Promise.resolve(false),
  pick: () => Promise.resolve(undefined),
  confirm: () => Promise.resolve(true),
  offer: () => Promise.resolve(false),
  reveal: () => Promise.resolve(),
  tell: (_, message) => console.error(message),
  log: console.error,
};

runProgram(
  new Command("npm run bench:queue --")
    .description(
      "Measures the server's CPU time from a key in the review panel to the next group, on a copy of a corpus.",
    )
    .argument("<folder>", "annotated files of one format")
    .action(async (folder: string) => {
      const copy = mkdtempSync(join(tmpdir(), "nestling-bench-"));
      cpSync(folder, copy, { recursive: true });
      await measure(copy).finally(() => rmSync(copy, { recursive: true }));
    }),
);

async function measure(folder: string): Promise<void> {
  const startPredictor = (): Promise<never> => Promise.reject(new Error("This benchmark loads no model."));
  const service = new Service({
    host,
    folders: [folder],
    trusted: false,
    settings: {},
    versionedEdits: true,
    startPredictor,
  });
  const server = reviewHandlers(service);
  const times = new Map<string, number[]>();
  const skipped: string[] = [];
  const timed = async (name: string, action?: () => unknown): Promise<Queue> => {
    const before = process.cpuUsage();
    await action?.();
    const queue = await server.queue({ corpus: folder, filter: { minScore: 0, maxScore: 1 }, skipped });
    const { user, system } = process.cpuUsage(before);
    times.set(name, [...(times.get(name) ?? []), Math.round((user + system) / 1000)]);
    return queue;
  };

  let queue = await timed("open");
  console.log(`${queue.counts.left} suggestions in ${queue.counts.groups} groups.`);
  for (let round = 0; round < ROUNDS && queue.upcoming.length > 3; round++) {
    for (const verdict of ["accept", "reject"] as const) {
      const verdicts = queue.group!.mentions.map(({ target }) => ({ ...target, verdict }));
      queue = await timed(`${verdict} a group`, () => server.decide({ verdicts }));
    }
    queue = await timed("skip", () => skipped.push(queue.group!.key));
  }
  service.dispose();
  const rows = [...times].map(([name, each]) => [
    name,
    each.toSorted((a, b) => a - b)[each.length >> 1]!,
    Math.max(...each),
  ]);
  console.log(alignColumns([["CPU ms", "median", "most"], ...rows]));
}
