import type { ComponentChildren, VNode } from "preact";

export interface Column<Row> {
  heading: string;
  cell: (row: Row) => ComponentChildren;
  /** The column holds text. Otherwise every column but the first is right-aligned, for numbers. */
  words?: boolean;
}

/** The first column names its row. A column given as false is left out. */
export function Table<Row>({ rows, columns }: { rows: Row[]; columns: (Column<Row> | false)[] }): VNode {
  const [first, ...others] = columns.filter((column) => column !== false);
  const classOf = (column: Column<Row>): string | undefined => (column.words ? undefined : "number");
  return (
    <table>
      <thead>
        <tr>
          {[first!, ...others].map((column, index) =>
            column.heading ? (
              <th key={index} class={index ? classOf(column) : undefined}>
                {column.heading}
              </th>
            ) : (
              <td key={index} />
            ),
          )}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, place) => (
          <tr key={place}>
            <th scope="row">{first!.cell(row)}</th>
            {others.map((column, index) => (
              <td key={index} class={classOf(column)}>
                {column.cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
