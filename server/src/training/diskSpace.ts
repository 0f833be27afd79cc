import { statfsSync, statSync } from "node:fs";
import { groupBy, sum } from "../base/collections";
import { UserError } from "../base/errors";

/** Bytes that are going to be written to a folder. */
export interface Need {
  readonly folder: string;
  readonly bytes: number;
}

/** How many bytes a folder's disk lacks for all the needs that fall on it. */
export function shortfall(folder: string, needs: readonly Need[]): number {
  const { bavail, bsize, blocks } = statfsSync(folder);
  const onDisk = groupBy(needs, (need) => statSync(need.folder).dev).get(statSync(folder).dev) ?? [];
  // Some network and virtual file systems state no size at all.
  return blocks === 0 ? 0 : Math.max(0, sum(onDisk.map(({ bytes }) => bytes)) - bavail * bsize);
}

/** Fails now, and not hours into a run. */
export function requireSpace(needs: readonly Need[]): void {
  for (const { folder } of needs) {
    const megabytes = Math.ceil(shortfall(folder, needs) / 1e6);
    if (megabytes === 0) continue;
    throw new UserError(
      `The disk of ${folder} has ${megabytes.toLocaleString("en")} MB too little free space for this run.`,
      "Free that much and resume the run. NESTLING_CACHE moves the cache of frozen layers to another disk.",
    );
  }
}
