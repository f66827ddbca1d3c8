import type { ComponentChildren, VNode } from "preact";

export interface Column<Row> {
  heading: string;
  cell: (row: Row) => ComponentChildren;
  /** By default, every column but the first is of numbers. */
  words?: boolean;
}

/** The first column names its row. A column given as false is left out. */
export function Table<Row>({ rows, columns }: { rows: Row[]; columns: (Column<Row> | false)[] }): VNode {
  const [first, ...others] = columns.filter((column) => column !== false);
  const style = (column: Column<Row>): string | undefined => (column.words ? undefined : "number");
  return (
    <table>
      <thead>
        <tr>
          {[first!, ...others].map((column, index) =>
            column.heading ? (
              <th key={index} class={index ? style(column) : undefined}>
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
              <td key={index} class={style(column)}>
                {column.cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
