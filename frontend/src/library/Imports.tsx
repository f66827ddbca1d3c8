import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { api, call } from "../api/client";
import { useResource } from "../api/hooks";
import type { Import } from "../api/types";
import { ActionButton } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { Problem } from "../ui/states";

// An upload goes on after its screen is left, so an import may begin at any time.
const POLL_MS = { running: 1000, resting: 5000 };

const isRunning = ({ job }: Import): boolean => isUnderWay(job);

function Report({ report: { job, failed, notes } }: { report: Import }): VNode {
  const cancel = (): Promise<unknown> =>
    call(api.POST("/api/jobs/{job_id}/cancel/", { params: { path: { job_id: job.id } } }));
  return (
    <li class="stack">
      <JobLine job={job} flawed={failed.length > 0} />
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
    </li>
  );
}

interface Props {
  load: () => Promise<Import[]>;
  /** Counts the imports begun on this screen. */
  started: number;
  onEnded: () => void;
  /** Offered beside the latest import, if it found malformed tags. */
  onFixes?: (fixes: Record<string, string>) => void;
}

export function Imports({ load, started, onEnded, onFixes }: Props): VNode | null {
  const { data: imports = [], error } = useResource(load, started, (all) =>
    all.some(isRunning) ? POLL_MS.running : POLL_MS.resting,
  );
  const fixes = imports[0]?.fixes ?? {};
  const ended = imports.flatMap((each) => (isRunning(each) ? [] : each.job.id)).join();
  useEffect(onEnded, [ended, onEnded]);

  if (!imports.length) return <Problem message={error} />;
  const current = imports.filter((each, place) => !place || isRunning(each));
  const older = imports.filter((each) => !current.includes(each));
  const list = (reports: Import[]): VNode => (
    <ul class="stack wide">
      {reports.map((report) => (
        <Report key={report.job.id} report={report} />
      ))}
    </ul>
  );
  return (
    <section class="card" aria-label="Imports">
      <Problem message={error} />
      {list(current)}
      {onFixes && Object.keys(fixes).length > 0 && (
        <div class="row">
          <button onClick={() => onFixes(fixes)}>Put the likely fixes in the form</button>
        </div>
      )}
      {older.length > 0 && (
        <details>
          <summary>Earlier imports</summary>
          {list(older)}
        </details>
      )}
    </section>
  );
}
