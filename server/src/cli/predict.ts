import type { Command } from "commander";

export function addPredictCommand(program: Command): void {
  void program;
}
