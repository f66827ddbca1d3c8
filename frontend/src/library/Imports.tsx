import { useQuery, type UseQueryOptions } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { api, call } from "../api/client";
import { ApiError, problemOf } from "../api/errors";
import { refresh } from "../api/queryClient";
import type { Import } from "../api/types";
import { ActionButton } from "../ui/forms";
import { isUnderWay } from "../ui/JobLine";
import { Problem } from "../ui/states";
import { ImportReport } from "./ImportReport";

const PREVIEW = "/api/previews/{job_id}/";
// An upload continues after its screen is closed, so an import may begin at any time.
const POLL_MS = { running: 1000, idle: 5000 };

const isRunning = ({ job }: Import): boolean => isUnderWay(job);

export const pollMs = (imports: Import[]): number => (imports.some(isRunning) ? POLL_MS.running : POLL_MS.idle);

const isOpenPreview = (report: Import): boolean => report.dry_run && (isRunning(report) || report.awaits_decision);

interface Props {
  query: UseQueryOptions<Import[]>;
  /** Says whether a preview is running or awaits a decision. The form should be hidden meanwhile. */
  onPreviewing: (previewing: boolean) => void;
  /** A preview was accepted here, or decided in another tab, so the form should be emptied. */
  onAccepted: () => void;

  /** Offered beside a preview that found malformed tags. */
  onFixes?: (fixes: Record<string, string>) => void;
}

interface DecisionProps extends Pick<Props, "onFixes"> {
  preview: Import;
  onDiscarding: (discarding: boolean) => void;
}

function Decision({ preview, onDiscarding, onFixes }: DecisionProps): VNode {
  const here = { params: { path: { job_id: preview.job.id } } };
  function accept(): Promise<unknown> {
    onDiscarding(false);
    return call(api.POST(PREVIEW, here)).finally(refresh);
  }
  async function discard(): Promise<void> {
    onDiscarding(true);
    try {
      await call(api.DELETE(PREVIEW, here));
    } catch (error) {
      if (error instanceof ApiError && error.status === 409) onDiscarding(false); // another tab was first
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
  const loaded = found.data;
  const error = problemOf(found);
  const imports = loaded ?? [];
  const ended = imports
    .filter((each) => !isRunning(each))
    .map(({ job }) => job.id)
    .join();
  useEffect(() => {
    if (ended) refresh(); // an import changes books, labels and counts
  }, [ended]);
  const previewing = imports.some(isOpenPreview);
  useEffect(() => onPreviewing(previewing), [previewing, onPreviewing]);

  // A preview leaves the list once it is accepted or discarded. The form keeps its files only if this tab discarded it.
  const openPreviews = useRef<number[]>([]);
  const discardedHere = useRef<number | undefined>(undefined);
  useEffect(() => {
    if (!loaded) return;
    const decided = openPreviews.current.filter((id) => !loaded.some(({ job }) => job.id === id));
    openPreviews.current = loaded.filter(isOpenPreview).map(({ job }) => job.id);
    if (decided.some((id) => id !== discardedHere.current)) onAccepted();
  }, [loaded, onAccepted]);

  if (!imports.length) return <Problem message={error} />;
  const current = imports.filter((each, place) => place === 0 || isRunning(each) || each.awaits_decision);
  const older = imports.filter((each) => !current.includes(each));
  const list = (reports: Import[]): VNode => (
    <ul class="stack wide">
      {reports.map((report) => (
        <ImportReport key={report.job.id} report={report}>
          {report.awaits_decision && (
            <Decision
              preview={report}
              onDiscarding={(discarding) => (discardedHere.current = discarding ? report.job.id : undefined)}
              onFixes={onFixes}
            />
          )}
        </ImportReport>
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
