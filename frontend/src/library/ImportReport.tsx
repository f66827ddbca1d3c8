import type { ComponentChildren, VNode } from "preact";
import { api, call } from "../api/client";
import type { Import } from "../api/types";
import { plural } from "../format";
import { ActionButton } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";

const FILES_NAMED_IN_A_WARNING = 5;

/** What the import left out or assumed. This is set apart from the other notes, since it may be a reason not to import. */
function Warnings({ report }: { report: Import }): VNode | null {
  const { warnings, passed_over } = report;
  if (!warnings.length) return null;
  return (
    <section class="notice warning import-warnings" aria-label="Left out or assumed">
      <b>
        Left out or assumed: {plural(warnings.length, "thing")} to check{report.awaits_decision && " before you import"}
      </b>
      <ul tabIndex={0}>
        {warnings.map((warning, index) => (
          <li key={index}>{warning}</li>
        ))}
      </ul>
      {passed_over.length > FILES_NAMED_IN_A_WARNING && (
        <details>
          <summary>All {plural(passed_over.length, "file")} left out</summary>
          <ul tabIndex={0}>
            {passed_over.map(({ file, cause }) => (
              <li key={file}>
                <b>{file}</b>: {cause}
              </li>
            ))}
          </ul>
        </details>
      )}
    </section>
  );
}

function titleOf(report: Import): string | undefined {
  if (report.dry_run) return "Preview";
  return report.undone ? "Import, since undone" : undefined;
}

export function ImportReport({ report, children }: { report: Import; children?: ComponentChildren }): VNode {
  const { job, failed } = report;
  const warnings = new Set(report.warnings);
  const notes = report.notes.filter((note) => !warnings.has(note));
  const cancel = (): Promise<unknown> =>
    call(api.POST("/api/jobs/{job_id}/cancel/", { params: { path: { job_id: job.id } } }));
  return (
    <li class="stack">
      <JobLine
        job={job}
        hasErrors={failed.length > 0}
        awaitsDecision={report.awaits_decision}
        title={titleOf(report)}
      />
      {isUnderWay(job) && (
        <div class="row">
          <ActionButton onClick={cancel}>Cancel</ActionButton>
        </div>
      )}
      {failed.map(({ file, cause }, index) => (
        <p key={index} class="notice problem">
          <span>
            <b>{file}</b>: {cause}
          </span>
        </p>
      ))}
      <Warnings report={report} />
      <div class="stack notes">
        {notes.map((note) => (
          <small key={note}>{note}</small>
        ))}
      </div>
      {children}
    </li>
  );
}
