import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../shared/toolkit";
import { useActions } from "./actions";
import { percent, spreadText } from "./format";
import { countText, isFigure, isTextColumn, tableFormats, type Cell, type Table } from "./tableText";

interface SectionProps {
  readonly title: string;
  readonly about?: ComponentChildren;
  /** Offered for copying. */
  readonly table?: Table;
  readonly children: ComponentChildren;
}

export function Section({ title, about, table, children }: SectionProps): VNode {
  return (
    <section class="section stack" aria-label={title}>
      <header>
        <div class="row">
          <h2 class="grow">{title}</h2>
          {table && <CopyButtons table={table} />}
        </div>
        {about && <p class="muted">{about}</p>}
      </header>
      {children}
    </section>
  );
}

function CopyButtons({ table }: { table: Table }): VNode {
  const { copy } = useActions();
  const [copied, setCopied] = useState(false);
  const copyAs = (write: (table: Table) => string): void => {
    copy(write(table));
    setCopied(true);
    setTimeout(() => setCopied(false), 2000);
  };
  return (
    <div class="tools">
      <span class="muted" role="status">
        {copied ? "Copied" : "Copy"}
      </span>
      {Object.entries(tableFormats).map(([name, write]) => (
        <Button look="quiet" label={`Copy as ${name}`} onClick={() => copyAs(write)}>
          {name}
        </Button>
      ))}
    </div>
  );
}

interface DataTableProps {
  readonly label: string;
  readonly table: Table;
  /** The row to stress. */
  readonly stressed?: number;
}

/** The first cell of a row is its heading. In a narrow pane the rest scrolls past it. */
export function DataTable({ label, table, stressed }: DataTableProps): VNode {
  const alignment = table.columns.map((_, index) => (isTextColumn(table, index) ? "text" : "number"));
  return (
    <div class="table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {table.columns.map((title, index) => (
              <th scope="col" class={alignment[index]}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map(([heading, ...cells], row) => (
            <tr class={row === stressed ? "stressed" : undefined}>
              <th scope="row">{cellContent(heading)}</th>
              {cells.map((cell, index) => (
                <td class={alignment[index + 1]}>{cellContent(cell)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function cellContent(cell: Cell): ComponentChildren {
  if (cell === undefined) return <span title="Cannot be computed from these labels">–</span>;
  if (typeof cell === "number") return <span class="muted">{Number(countText(cell)).toLocaleString("en")}</span>;
  if (!isFigure(cell)) return cell;
  const spread = spreadText(cell);
  return [percent(cell.value), spread && <span class="spread"> {spread}</span>];
}
