import type { Command } from "commander";

export function addSweepCommand(program: Command): void {
  void program;
}
