export { withoutLinks } from "../../../server/src/protocol/notifications";

export function failureMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
