import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useSignedIn } from "../account/session";
import { inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Project } from "../api/types";
import { kindOf } from "../kinds/registry";
import { siteUrl } from "../paths";
import { useStoredState } from "../ui/storedState";
import { type AddItems, nextStep, type ProjectState, stepsOf } from "./steps";

/** Undefined while it loads, if it cannot be loaded, and for a project that has made a release. */
function useStateBeforeRelease(project: Project): ProjectState | undefined {
  const { user } = useSignedIn();
  const here = inProject(project.id);
  const releases = useQuery(apiQuery("/api/projects/{project_id}/releases/", here)).data;
  const enabled = releases !== undefined && !releases.some(({ sha256 }) => sha256);
  const progress = useQuery({ ...apiQuery("/api/projects/{project_id}/progress/", here), enabled }).data;
  const members = useQuery({ ...apiQuery("/api/projects/{project_id}/members/", here), enabled }).data;
  const invitations = useQuery({ ...apiQuery("/api/projects/{project_id}/invitations/", here), enabled }).data;
  // Only the counts are asked for. Listing a case would record that the admin has seen its answers.
  const params = { ...here.params, query: { limit: 0 } };
  const cases = useQuery({ ...apiQuery("/api/projects/{project_id}/cases/", { params }), enabled }).data;
  if (!enabled || !progress || !members || !invitations || !cases) return undefined;
  const colleagues = members.filter(({ active, username }) => active && username !== user.username);
  return {
    items: progress.pages,
    needsLabels: kindOf(project).labels.editable && !project.labels.length,
    hasGuidelines: project.guidelines_version > 0,
    hasColleagues: colleagues.length > 0 || invitations.length > 0,
    labelled: progress.labelled,
    openCases: cases.total,
  };
}

/** Tells the admin of a new project what to do next. It goes away with the first release. */
export function NextStep({ project, addItems }: { project: Project; addItems: AddItems }): VNode | null {
  const [skipped = [], setSkipped] = useStoredState<string[]>(`skipped-steps/${project.id}`);
  const state = useStateBeforeRelease(project);
  if (!state) return null;
  const steps = stepsOf(state, addItems);
  const next = nextStep(steps, state, skipped);
  if (!next) return null;
  function skip(event: MouseEvent, id: string): void {
    const isSecondClick = event.detail > 1; // it would skip a step that has not been read
    if (!isSecondClick) setSkipped([...skipped, id]);
  }
  return (
    <section class="card next-step" aria-label="Next step">
      <div class="heading">
        <div class="stack" aria-live="polite">
          <h2>Next: {next.title.toLowerCase()}</h2>
          <p class="muted">{next.text}</p>
        </div>
        <a class="button" href={siteUrl(`projects/${project.id}/${next.path}`)}>
          {next.action}
        </a>
        <button class="link" onClick={(event) => skip(event, next.id)}>
          Not needed
        </button>
      </div>
      <ol class="step-list">
        {steps.map((step) => (
          <li key={step.id} data-done={step.done} aria-current={step === next ? "step" : undefined}>
            {step.title}
            {step.done && <span class="visually-hidden"> (done)</span>}
            {!step.done && skipped.includes(step.id) && " (skipped)"}
          </li>
        ))}
      </ol>
    </section>
  );
}
