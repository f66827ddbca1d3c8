import type { Evaluation } from "../api/types";
import { isUnderWay } from "../ui/JobLine";

const POLL_MS = { working: 1000, idle: 30_000 };

export function pollMs({ sources, scoring }: Evaluation): number {
  // A finished scoring job is shown only when a source has just been read, and another job is about to start.
  const isAboutToScore = scoring?.state === "done";
  const jobs = [scoring, ...sources.map(({ job }) => job)];
  return isAboutToScore || jobs.some((job) => job && isUnderWay(job)) ? POLL_MS.working : POLL_MS.idle;
}
