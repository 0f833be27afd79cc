import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { InferenceSession } from "onnxruntime-node";
import { sum } from "../../server/src/base/collections";
import { onnxRuntime } from "../../server/src/runtime/onnxRuntime";

/** Times are in microseconds from the session's start. */
interface ProfileEvent {
  readonly cat: string;
  readonly ts: number;
  readonly dur: number;
}

/**
 * Turns on the runtime's profiler for every session that is made from now on.
 * @returns A function that gives the seconds spent in operators since a time of `performance.now()`.
 */
export async function profileSessions(folder: string): Promise<(since: number) => number> {
  const { InferenceSession: factory } = await onnxRuntime();
  const create = factory.create.bind(factory);
  const sessions: { session: InferenceSession; started: number; prefix: string }[] = [];
  Object.assign(factory, {
    async create(model: Uint8Array, options: InferenceSession.SessionOptions) {
      const [started, prefix] = [performance.now(), `profile-${process.pid}-${sessions.length}_`];
      const session = await create(model, {
        ...options,
        enableProfiling: true,
        profileFilePrefix: join(folder, prefix),
      });
      sessions.push({ session, started, prefix });
      return session;
    },
  });

  return (since) =>
    sum(
      sessions.map(({ session, started, prefix }) => {
        session.endProfiling();
        const file = readdirSync(folder).find((name) => name.startsWith(prefix))!;
        const events = JSON.parse(readFileSync(join(folder, file), "utf8")) as ProfileEvent[];
        return covered(events.filter(({ cat, ts }) => cat === "Node" && started + ts / 1000 >= since)) / 1e6;
      }),
    );
}

/** The nodes of a loop's body lie within the loop's own time, and must not count twice. */
function covered(events: readonly ProfileEvent[]): number {
  let [total, end] = [0, 0];
  for (const { ts, dur } of events.toSorted((a, b) => a.ts - b.ts)) {
    total += Math.max(0, ts + dur - Math.max(ts, end));
    end = Math.max(end, ts + dur);
  }
  return total;
}
