import type { Command } from "commander";

export function addTrainCommand(program: Command): void {
  void program;
}
