/** Rows as aligned text. The first column is a name and stands left; the others are figures and stand right. */
export function alignColumns(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? cell.toLocaleString("en-US") : cell)));
  const widths = cells[0]!.map((_, column) => cells.reduce((width, row) => Math.max(width, row[column]!.length), 0));
  const pad = (cell: string, column: number): string => cell[column === 0 ? "padEnd" : "padStart"](widths[column]!);
  return cells.map((row) => row.map(pad).join("  ")).join("\n");
}

/** A share from 0 to 1 as a cell: "41.1". */
export function percent(share: number): string {
  return (100 * share).toFixed(1);
}
