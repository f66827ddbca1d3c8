import type { VNode } from "preact";
import type { Schemas } from "../api/types";
import { count, plural } from "../format";

/** What became of the latest files of predictions. */
export function FileReport({ report }: { report: Schemas["PredictionsReport"] }): VNode {
  const { pages, not_placed, failed, notes } = report;
  const summary = [
    `The last upload had predictions for ${plural(pages, "page")}.`,
    not_placed > 0 && `${count(not_placed)} of its texts or rows matched no page of the project.`,
    failed.length > 0 && `${plural(failed.length, "file")} could not be read.`,
  ]
    .filter(Boolean)
    .join(" ");
  if (!failed.length && !notes.length) return <small>{summary}</small>;
  return (
    <details open={failed.length > 0 || !pages}>
      <summary>{summary}</summary>
      <ul class="stack notes" tabIndex={0} aria-label="Report on the upload">
        {failed.map(({ file, cause }, index) => (
          <li key={index} class="notice problem">
            <span>
              <b>{file}</b>: {cause}
            </span>
          </li>
        ))}
        {notes.map((note) => (
          <li key={note}>
            <small>{note}</small>
          </li>
        ))}
      </ul>
    </details>
  );
}
