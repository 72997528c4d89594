import type { ComponentChildren } from "preact";
import { setQuery, useQuery } from "../lib/address";

export type Column<Row> = {
  heading: string;
  cell: (row: Row) => ComponentChildren;
  /** On a phone each row is a card. `main` and `controls` cells then have no label. */
  kind?: "main" | "number" | "short" | "controls";
  /** The router's name for this order. A `-` before it gives the falling order. */
  sort?: string;
};

type Props<Row> = {
  label: string;
  rows: Row[];
  keyOf: (row: Row, index: number) => string | number;
  columns: (Column<Row> | false)[];
};

function Heading<Row>({ column: { heading, kind, sort } }: { column: Column<Row> }) {
  const asked = useQuery().sort;
  if (!sort) {
    return (
      <th scope="col" class={kind}>
        <span class={kind === "controls" ? "unseen" : undefined}>{heading}</span>
      </th>
    );
  }
  const order = asked === sort ? "ascending" : asked === `-${sort}` ? "descending" : "none";
  const next = { none: sort, ascending: `-${sort}`, descending: "" }[order];
  return (
    <th scope="col" class={kind} aria-sort={order}>
      <button type="button" onClick={() => setQuery({ sort: next })}>
        {heading}
      </button>
    </th>
  );
}

/** Rows keep their elements by key, so that a refresh changes only the cells that differ. */
export function Table<Row>({ label, rows, keyOf, columns }: Props<Row>) {
  const shown = columns.filter((column) => column !== false);
  return (
    <div class="table-frame">
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map((column) => (
              <Heading key={column.heading} column={column} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row, index)}>
              {shown.map(({ heading, kind, cell }) => (
                <td key={heading} class={kind} data-label={heading}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
