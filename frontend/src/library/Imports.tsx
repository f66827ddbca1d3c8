import { useQuery, type UseQueryOptions } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { api, call } from "../api/client";
import { ApiError, problemOf } from "../api/errors";
import { refresh } from "../api/queryClient";
import type { Import } from "../api/types";
import { plural } from "../format";
import { ActionButton } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { Problem } from "../ui/states";

const PREVIEW = "/api/previews/{job_id}/";
// An upload goes on after its screen is left, so an import may begin at any time.
const POLL_MS = { running: 1000, resting: 5000 };

const NAMED_IN_A_NOTE = 5;

const isRunning = ({ job }: Import): boolean => isUnderWay(job);

export const pollMs = (imports: Import[]): number => (imports.some(isRunning) ? POLL_MS.running : POLL_MS.resting);

const isOpenPreview = (report: Import): boolean => report.dry_run && (isRunning(report) || report.awaits_decision);

/** What the readers left out or assumed. It stands apart from the other notes, since it may be a reason not to import. */
function Warnings({ report }: { report: Import }): VNode | null {
  const { warnings, passed_over } = report;
  if (!warnings.length) return null;
  return (
    <section class="notice warning omissions" aria-label="Left out or assumed">
      <b>
        Left out or assumed: {plural(warnings.length, "thing")} to check{report.awaits_decision && " before you import"}
      </b>
      <ul tabIndex={0}>
        {warnings.map((warning, index) => (
          <li key={index}>{warning}</li>
        ))}
      </ul>
      {passed_over.length > NAMED_IN_A_NOTE && (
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

function Report({ report, children }: { report: Import; children?: ComponentChildren }): VNode {
  const { job, failed } = report;
  const warnings = new Set(report.warnings);
  const notes = report.notes.filter((note) => !warnings.has(note));
  const cancel = (): Promise<unknown> =>
    call(api.POST("/api/jobs/{job_id}/cancel/", { params: { path: { job_id: job.id } } }));
  return (
    <li class="stack">
      <JobLine
        job={job}
        flawed={failed.length > 0}
        waits={report.awaits_decision}
        title={report.dry_run ? "Preview" : report.undone ? "Import, since undone" : undefined}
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

interface Props {
  query: UseQueryOptions<Import[]>;
  /** Whether a preview is being made or waits for a decision, while which the form should be out of sight. */
  onPreviewing: (previewing: boolean) => void;
  /** A preview was accepted here, or decided in another tab, so the form should be emptied. */
  onAccepted: () => void;

  /** Offered beside a preview that found malformed tags. */
  onFixes?: (fixes: Record<string, string>) => void;
}

interface DecisionProps extends Pick<Props, "onFixes"> {
  preview: Import;
  onGoingBack: (going: boolean) => void;
}

function Decision({ preview, onGoingBack, onFixes }: DecisionProps): VNode {
  const here = { params: { path: { job_id: preview.job.id } } };
  function accept(): Promise<unknown> {
    onGoingBack(false);
    return call(api.POST(PREVIEW, here)).finally(refresh);
  }
  async function discard(): Promise<void> {
    onGoingBack(true);
    try {
      await call(api.DELETE(PREVIEW, here));
    } catch (error) {
      if (error instanceof ApiError && error.status === 409) onGoingBack(false); // another tab was first
      throw error;
    } finally {
      refresh();
    }
  }
  return (
    <div class="row">
      {preview.changes_something && (
        <ActionButton primary onClick={accept}>
          {preview.failed.length ? "Import the rest" : "Import"}
        </ActionButton>
      )}
      {onFixes && Object.keys(preview.fixes).length > 0 && (
        <ActionButton onClick={() => discard().then(() => onFixes(preview.fixes))}>
          Put the likely fixes in the form
        </ActionButton>
      )}
      <ActionButton onClick={discard}>Back to the form</ActionButton>
      <small>
        Nothing has been saved yet.{preview.changes_something && " An import can be undone under Activity."}
      </small>
    </div>
  );
}

export function Imports({ query, onPreviewing, onAccepted, onFixes }: Props): VNode | null {
  const found = useQuery(query);
  const last = found.data;
  const error = problemOf(found);
  const imports = last ?? [];
  const ended = imports.flatMap((each) => (isRunning(each) ? [] : each.job.id)).join();
  useEffect(() => {
    if (ended) refresh(); // an import changes books, labels and counts
  }, [ended]);
  const previewing = imports.some(isOpenPreview);
  useEffect(() => onPreviewing(previewing), [previewing, onPreviewing]);

  // A preview leaves the list once it is decided. The form keeps its files only if this tab went back to it.
  const open = useRef<number[]>([]);
  const goneBackFrom = useRef<number | undefined>(undefined);
  useEffect(() => {
    if (!last) return;
    const decided = open.current.filter((id) => !last.some(({ job }) => job.id === id));
    open.current = last.filter(isOpenPreview).map(({ job }) => job.id);
    if (decided.some((id) => id !== goneBackFrom.current)) onAccepted();
  }, [last, onAccepted]);

  if (!imports.length) return <Problem message={error} />;
  const current = imports.filter((each, place) => !place || isRunning(each) || each.awaits_decision);
  const older = imports.filter((each) => !current.includes(each));
  const list = (reports: Import[]): VNode => (
    <ul class="stack wide">
      {reports.map((report) => (
        <Report key={report.job.id} report={report}>
          {report.awaits_decision && (
            <Decision
              preview={report}
              onGoingBack={(going) => (goneBackFrom.current = going ? report.job.id : undefined)}
              onFixes={onFixes}
            />
          )}
        </Report>
      ))}
    </ul>
  );
  return (
    <section class="card" aria-label="Imports">
      <Problem message={error} />
      {list(current)}
      {older.length > 0 && (
        <details>
          <summary>Earlier imports</summary>
          {list(older)}
        </details>
      )}
    </section>
  );
}
