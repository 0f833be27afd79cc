import { channel } from "node:diagnostics_channel";

export interface Progress {
  readonly status: string;
  /** From 0 to 1, where it is known. */
  readonly share?: number;
}

/** The command line listens. Elsewhere nobody does. */
export const progress = channel("nestling.progress");

/** Says what is being done now. It is cheap, and shows only if the command takes long. */
export function reportProgress(status: string, share?: number): void {
  progress.publish({ status, share } satisfies Progress);
}

/** From here on the command waits for somebody, and is not at work. */
export function endProgress(): void {
  progress.publish(null);
}
