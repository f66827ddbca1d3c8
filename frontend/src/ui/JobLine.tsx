import type { VNode } from "preact";
import type { Job } from "../api/types";
import { when } from "../format";

const KINDS: Record<string, string> = {
  import_books: "Import",
  import_annotations: "Import",
  fill_queue: "Choosing pages",
  prepare_audit: "Preparing an audit",
  redraw_queue: "Choosing afresh",
  release: "Release",
  undo: "Undo",
  retrain: "Retraining",
  retrain_entities: "Retraining",
  suggest: "Suggesting",
  fetch_tagger: "Fetching a tagger",
  doubt_spans: "Checking labels",
  tag_collection: "Tagging",
  tag_source: "Tagging",
  read_source: "Reading",
  score_evaluation: "Scoring",
  update_index: "Indexing",
  fetch_encoder: "Fetching the sentence model",
  read_aid: "Reading",
  pool_results: "Pooling",
};

export const isUnderWay = (job: Job): boolean => job.state === "queued" || job.state === "running";

interface Props {
  job: Job;
  /** It ended, but could not do all its work. */
  flawed?: boolean;
  /** It ended, and what it prepared waits for a decision. */
  waits?: boolean;
  title?: string;
}

export function JobLine({ job, flawed, waits, title }: Props): VNode {
  return (
    <div class="job">
      {flawed && job.state === "done" ? (
        <span class="tag failed">errors</span>
      ) : waits ? (
        <span class="tag">ready</span>
      ) : (
        <span class={`tag ${job.state}`}>{job.state}</span>
      )}
      <span>
        <b>{title ?? KINDS[job.kind] ?? job.kind}</b>{" "}
        {job.no_worker
          ? "No worker has taken it yet. It will run when one starts."
          : job.message || (job.state === "queued" && "Waiting for its turn.")}
        {job.state === "running" && <progress value={job.progress} aria-label="Progress" />}
      </span>
      <time class="muted">{when(job.finished_at ?? job.created_at)}</time>
    </div>
  );
}
