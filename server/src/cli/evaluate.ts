import type { Command } from "commander";

export function addEvaluateCommand(program: Command): void {
  void program;
}
