import type { Command } from "commander";

export function addStatsCommand(program: Command): void {
  void program;
}
