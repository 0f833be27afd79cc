import { readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../base/collections";
import { UserError } from "../base/errors";

const DEFAULT_GIGABYTES = 8;

/** A run touches the files that it reads this often. Those touched within the longer time may be in use, and stay. */
export const TOUCH_MS = 60_000;
const IN_USE_MS = 15 * TOUCH_MS;

/** Marks a file of the cache as in use. */
export function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // Another user's file can still be read, and one that is gone is reported when it is.
  }
}

/**
 * Deletes the files that have gone unused the longest, until the cache has room for `incoming` bytes within its limit
 * and at least `toFree` bytes are freed, or until only files in use are left.
 */
export function evict(cache: string, incoming: number, toFree: number): void {
  const files = readdirSync(cache, { recursive: true, encoding: "utf8" }).flatMap((name) => {
    const stats = statSync(join(cache, name), { throwIfNoEntry: false });
    return stats?.isFile() ? [{ path: join(cache, name), size: stats.size, used: stats.mtimeMs }] : [];
  });
  let excess = Math.max(toFree, sum(files.map(({ size }) => size)) + incoming - limitBytes());
  for (const { path, size, used } of files.sort((a, b) => a.used - b.used)) {
    if (excess <= 0 || Date.now() - used < IN_USE_MS) return;
    rmSync(path, { force: true });
    excess -= size;
  }
}

function limitBytes(): number {
  const setting = process.env.NESTLING_CACHE_GB;
  const gigabytes = setting ? Number(setting) : DEFAULT_GIGABYTES;
  if (gigabytes >= 0) return gigabytes * 1e9;
  throw new UserError(`NESTLING_CACHE_GB is "${setting}".`, "Set it to a number of gigabytes, such as 20.");
}
