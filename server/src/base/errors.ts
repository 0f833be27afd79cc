/** A failure that the user can mend. It is shown as one message, with no stack trace. */
export class UserError extends Error {
  /**
   * @param problem What went wrong, naming the file and the cause.
   * @param nextStep What the user should do now.
   */
  constructor(problem: string, nextStep: string) {
    super(`${problem} ${nextStep}`.trim());
    this.name = "UserError";
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failed call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function cannotWrite(path: string, cause: unknown): UserError {
  return new UserError(`${path} cannot be written: ${messageOf(cause)}.`, "Check the disk's space and permissions.");
}
