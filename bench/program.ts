import type { Command } from "commander";
import { messageOf } from "../server/src/base/errors";

export function runProgram(program: Command): void {
  program.parseAsync().catch((error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
}
