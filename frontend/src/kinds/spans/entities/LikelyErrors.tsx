import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useEffect, useState } from "preact/hooks";
import { caseAddress } from "../../../adjudication/caseFilters";
import { api, call, inProject } from "../../../api/client";
import { apiQuery } from "../../../api/queries";
import { ONLY_WHEN_ASKED, refresh } from "../../../api/queryClient";
import type { LikelySpanError, Project } from "../../../api/types";
import { titleOf } from "../../../format";
import { placeOf } from "../../../pages/places";
import { ActionButton } from "../../../ui/forms";
import { HiddenAnswers } from "../../../ui/HiddenAnswers";
import { isUnderWay } from "../../../ui/JobLine";
import { Pager } from "../../../ui/Pager";
import { Quoted } from "../../../ui/Quoted";
import { Loaded } from "../../../ui/states";
import { sameSpan } from "../../../workbench/draft";
import { ProjectJobs } from "../../shared/ProjectJobs";
import { type Mark, SpanEditor } from "../editor/spanEditor";
import { describeLikelyError } from "./wording";

const ROUTE = "/api/projects/{project_id}/entities/doubts/";
const POLL_MS = 4000;

export function LikelyErrorList({ project }: { project: Project }): VNode {
  const [offset, setOffset] = useState(0);
  const [blind, setBlind] = useState(true);
  const params = { path: { project_id: project.id }, query: { offset, blind } };
  const found = useQuery(apiQuery(ROUTE, { params, pollMs: POLL_MS }));
  const admin = project.my_role === "admin";
  const check = (): Promise<void> => call(api.POST(ROUTE, inProject(project.id))).then(refresh);
  async function dismiss(doubt_id: number): Promise<void> {
    const path = { project_id: project.id, doubt_id };
    await call(api.POST(`${ROUTE}{doubt_id}/dismiss/`, { params: { path } }));
    if (offset && found.data?.doubts.length === 1) setOffset(0);
    refresh();
  }
  return (
    <section class="card" aria-label="Likely errors">
      <div class="heading">
        <h2>
          Likely errors{" "}
          <small>Either the same name is labelled in two ways, or a model that was not trained on it disagrees.</small>
        </h2>
        {admin && !found.data?.jobs.some(isUnderWay) && <ActionButton onClick={check}>Check the labels</ActionButton>}
      </div>
      <Loaded from={found}>
        {({ doubts: errors, total, jobs, hidden }) => (
          <>
            <ProjectJobs project={project} jobs={jobs} />
            <HiddenAnswers count={hidden} noun="likely error" onShow={() => setBlind(false)} />
            {!total && !hidden && !jobs.some(isUnderWay) && (
              <p class="muted">
                {jobs.length
                  ? "No likely errors are left."
                  : "The labels have not been checked yet. A check trains three models, so it takes a while."}
              </p>
            )}
            <ul class="entries">
              {errors.map((error) => (
                <li key={error.id} class="likely-error">
                  <a
                    class="entry"
                    href={`${caseAddress(project.id, undefined, error.page.id)}?back=model&doubt=${error.id}`}
                  >
                    <span class="stack">
                      <Quoted text={(error.given ?? error.proposed)!.text} />
                      <small>
                        {describeLikelyError(error, project.labels)} <cite dir="auto">{titleOf(error.page.book)}</cite>,{" "}
                        {placeOf(error.page)}
                      </small>
                    </span>
                  </a>
                  {admin && <ActionButton onClick={() => dismiss(error.id)}>Dismiss</ActionButton>}
                </li>
              ))}
            </ul>
            <Pager offset={offset} total={total} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </section>
  );
}

function correctionName({ given, proposed }: LikelySpanError): string {
  if (!proposed) return "Delete it";
  return given ? "Change it" : "Add it";
}

/** The likely errors on a page that is being decided, each with a button that corrects it. */
export function LikelyErrorsOnPage({
  project,
  page,
  editor,
}: {
  project: Project;
  page: number;
  editor: SpanEditor;
}): VNode | null {
  const params = { path: { project_id: project.id }, query: { page } };
  const errors = useQuery({ ...apiQuery(ROUTE, { params }), meta: ONLY_WHEN_ASKED }).data?.doubts ?? [];
  const markOf = (span: LikelySpanError["given"]): Mark | undefined =>
    span ? editor.marks.value.find((mark) => sameSpan(mark, { ...mark, ...editor.pageText.inUnits(span) })) : undefined;
  const open = errors.filter(({ given, proposed }) => (given ? markOf(given) : !markOf(proposed)));
  function show({ given, proposed }: LikelySpanError): void {
    if (given) editor.activate(markOf(given));
    else editor.select(editor.pageText.inUnits(proposed!));
  }
  function correct(error: LikelySpanError): void {
    show(error);
    if (!error.proposed) return editor.remove();
    const { start, end, label } = editor.pageText.inUnits(error.proposed);
    if (error.given) editor.change({ start, end, label });
    else
      editor.apply(
        project.labels.find(({ id }) => id === label)!,
        project.labels,
      );
  }
  const wanted = Number(useLocation().query.doubt);
  const opened = errors.find(({ id }) => id === wanted);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- once, when the error that was clicked has come
  useEffect(() => opened && show(opened), [opened]);
  if (!open.length) return null;
  open.sort((a, b) => Number(b === opened) - Number(a === opened));
  return (
    <section class="page-likely-errors" aria-label="Likely errors">
      {open.map((error) => (
        <p key={error.id}>
          <button class="link" dir="auto" onClick={() => show(error)}>
            {(error.given ?? error.proposed)!.text.words}
          </button>{" "}
          <small>{describeLikelyError(error, project.labels)}</small>{" "}
          <button class="link" onClick={() => correct(error)}>
            {correctionName(error)}
          </button>
        </p>
      ))}
      {open.length > 1 && <small>Saving the page settles all of these.</small>}
    </section>
  );
}
