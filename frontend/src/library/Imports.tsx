import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { api, call } from "../api/client";
import { useResource } from "../api/hooks";
import type { Import } from "../api/types";
import { ActionButton } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { Problem } from "../ui/states";

const PREVIEW = "/api/previews/{job_id}/";
// An upload goes on after its screen is left, so an import may begin at any time.
const POLL_MS = { running: 1000, resting: 5000 };

const isRunning = ({ job }: Import): boolean => isUnderWay(job);

const isOpenPreview = (report: Import): boolean => report.dry_run && (isRunning(report) || report.awaits_decision);

function Report({ report, children }: { report: Import; children?: ComponentChildren }): VNode {
  const { job, failed, notes } = report;
  const cancel = (): Promise<unknown> =>
    call(api.POST("/api/jobs/{job_id}/cancel/", { params: { path: { job_id: job.id } } }));
  return (
    <li class="stack">
      <JobLine job={job} flawed={failed.length > 0} title={report.dry_run ? "Preview" : undefined} />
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
  load: () => Promise<Import[]>;
  /** Counts the previews begun on this screen. */
  started: number;
  /** Whether a preview is being made or waits for a decision, while which the form should be out of sight. */
  onPreviewing: (previewing: boolean) => void;
  /** A preview was accepted, so the form should be emptied. */
  onAccepted: () => void;
  onEnded: () => void;
  /** Offered beside a preview that found malformed tags. */
  onFixes?: (fixes: Record<string, string>) => void;
}

function Decision(props: Pick<Props, "onAccepted" | "onFixes"> & { preview: Import; reload: () => void }): VNode {
  const { preview, onAccepted, onFixes, reload } = props;
  const here = { params: { path: { job_id: preview.job.id } } };
  const accept = (): Promise<void> => call(api.POST(PREVIEW, here)).then(onAccepted).finally(reload);
  const discard = (): Promise<unknown> => call(api.DELETE(PREVIEW, here)).finally(reload);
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

export function Imports({ load, started, onPreviewing, onAccepted, onEnded, onFixes }: Props): VNode | null {
  const { last, error, reload } = useResource(load, started, (all) =>
    all.some(isRunning) ? POLL_MS.running : POLL_MS.resting,
  );
  const imports = last ?? [];
  const ended = imports.flatMap((each) => (isRunning(each) ? [] : each.job.id)).join();
  useEffect(onEnded, [ended, onEnded]);
  const previewing = imports.some(isOpenPreview);
  useEffect(() => onPreviewing(previewing), [previewing, onPreviewing]);

  if (!imports.length) return <Problem message={error} />;
  const current = imports.filter((each, place) => !place || isRunning(each) || each.awaits_decision);
  const older = imports.filter((each) => !current.includes(each));
  const list = (reports: Import[]): VNode => (
    <ul class="stack wide">
      {reports.map((report) => (
        <Report key={report.job.id} report={report}>
          {report.awaits_decision && <Decision preview={report} {...{ onAccepted, onFixes, reload }} />}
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
