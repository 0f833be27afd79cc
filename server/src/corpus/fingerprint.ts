import { createHash } from "node:crypto";

const known = new WeakMap<readonly string[], string>();

/** Names a sentence by its words alone. Decisions and runs store it, so it must never change. */
export function fingerprintOf({ tokens }: { readonly tokens: readonly string[] }): string {
  let fingerprint = known.get(tokens);
  if (fingerprint === undefined) {
    fingerprint = createHash("sha256").update(JSON.stringify(tokens)).digest("hex").slice(0, 16);
    known.set(tokens, fingerprint);
  }
  return fingerprint;
}
