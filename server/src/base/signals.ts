/** Ctrl+C, Slurm's or the system's warning before it kills, and a terminal that closes. */
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** For a moment's work that must not be left half done. A signal that would have ended the process meanwhile is dropped. */
export function uninterrupted(work: () => void): void {
  const ignore = (): void => {};
  for (const signal of STOP_SIGNALS) process.on(signal, ignore);
  try {
    work();
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, ignore);
  }
}
