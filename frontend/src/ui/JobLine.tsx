import type { VNode } from "preact";
import type { Job } from "../api/types";
import { when } from "../format";

const JOB_NAMES: Record<string, string> = {
  import_books: "Import",
  import_annotations: "Import",
  fill_queue: "Choosing pages",
  prepare_audit: "Preparing an audit",
  redraw_queue: "Choosing pages again",
  rank_disagreements: "Comparing sources",
  release: "Release",
  undo: "Undo",
  retrain: "Retraining",
  retrain_entities: "Retraining",
  retrain_finder: "Retraining",
  apply_roles: "Updating the poems",
  suggest: "Suggesting",
  fetch_tagger: "Fetching a tagger",
  run_suggester: "Suggesting",
  import_predictions: "Importing predictions",
  predict_pages: "Reading pages",
  doubt_spans: "Checking labels",
  tag_collection: "Tagging",
  index_names: "Indexing names",
  tag_source: "Tagging",
  suggest_source: "Tagging",
  read_source: "Reading",
  score_evaluation: "Scoring",
  draw_networks: "Comparing networks",
  update_index: "Indexing",
  fetch_encoder: "Fetching the sentence model",
  read_aid: "Reading",
  pool_results: "Pooling",
};

export const isUnderWay = (job: Job): boolean => job.state === "queued" || job.state === "running";

interface Props {
  job: Job;
  /** It ended, but could not do all its work. */
  hasErrors?: boolean;
  /** It ended, and what it prepared waits for a decision. */
  awaitsDecision?: boolean;
  title?: string;
}

function StateTag({ job, hasErrors, awaitsDecision }: Props): VNode {
  if (hasErrors && job.state === "done") return <span class="tag failed">errors</span>;
  if (awaitsDecision) return <span class="tag">ready</span>;
  return <span class={`tag ${job.state}`}>{job.state}</span>;
}

function statusOf(job: Job): string {
  if (job.no_worker) return "No worker has taken it yet. It will run when one starts.";
  if (job.message) return job.message;
  return job.state === "queued" ? "Waiting for its turn." : "";
}

export function JobLine(props: Props): VNode {
  const { job, title } = props;
  return (
    <div class="job">
      <StateTag {...props} />
      <span>
        <b>{title ?? JOB_NAMES[job.kind] ?? job.kind}</b> {statusOf(job)}
        {job.state === "running" && <progress value={job.progress} aria-label="Progress" />}
      </span>
      <time class="muted">{when(job.finished_at ?? job.created_at)}</time>
    </div>
  );
}
