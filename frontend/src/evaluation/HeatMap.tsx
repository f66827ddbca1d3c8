import type { VNode } from "preact";
import type { Evaluation, Source } from "../api/types";
import { siteUrl } from "../paths";
import { asPoints, type Figure, type Measure } from "./scores";

interface Props {
  evaluation: Evaluation;
  rows: Source[];
  columns: Source[];
  measure: Measure;
  figure: Figure;
}

type Aucs = NonNullable<Evaluation["cells"][number]["aucs"]>;

const byLabel = ({ labels }: Aucs): string[] =>
  labels.filter(({ auc }) => auc !== null).map(({ name, auc }) => `${name} ${asPoints(auc)}`);

function whyBlank(cell: Evaluation["cells"][number] | undefined): string {
  if (!cell) return "scoring…";
  if (!cell.refusal) return "no scores";
  return cell.refusal.includes("same text") ? "not the same text" : "cannot be scored";
}

function HeatCell({ evaluation, measure, figure, row, column }: Props & { row: Source; column: Source }): VNode {
  if (row.part === "gold" && row.id <= column.id) return <td />;
  const cell = evaluation.cells.find(({ gold, other }) => gold === column.id && other === row.id);
  const total = cell?.totals[measure];
  const aucs = figure === "auc" ? cell?.aucs : null;
  if (!cell || !total || (figure === "auc" && !aucs)) {
    return (
      <td class="blank" title={cell?.refusal}>
        <small>{whyBlank(cell)}</small>
      </td>
    );
  }
  const score = figure === "auc" ? (aucs?.any_label.auc ?? null) : total[figure];
  const shown = asPoints(total.gold + total.predicted ? score : null);
  const heat = aucs ? Math.max(0, 2 * (score ?? 0) - 1) : (score ?? 0);
  return (
    <td>
      <a
        href={siteUrl(`evaluations/${evaluation.id}/${column.id}/${row.id}?measure=${measure}`)}
        aria-label={`${row.name} against ${column.name}: ${shown}`}
        title={cell.warnings.join("\n")}
        style={{ "--heat": `${6 + 64 * heat}%` }}
      >
        {shown}
        {cell.warnings.length > 0 && <sup>*</sup>}
      </a>
      {aucs && aucs.labels.length > 1 && (
        <ul class="by-label">
          {byLabel(aucs).map((line) => (
            <li key={line} dir="auto">
              {line}
            </li>
          ))}
        </ul>
      )}
    </td>
  );
}

export function HeatMap(props: Props): VNode {
  const { evaluation, rows, columns } = props;
  const warned = evaluation.cells.some(({ other, warnings }) => warnings.length && rows.some(({ id }) => id === other));
  return (
    <>
      <div class="heat-map">
        <table>
          <thead>
            <tr>
              <td />
              {columns.map(({ id, name }) => (
                <th key={id} dir="auto">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.id}>
                <th scope="row" dir="auto">
                  {row.name}
                </th>
                {columns.map((column) => (
                  <HeatCell key={column.id} {...props} row={row} column={column} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {warned && <small>* The texts or the labels do not fully match. Click the cell for details.</small>}
    </>
  );
}
