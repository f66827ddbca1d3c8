import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call, inProject } from "../../../api/client";
import { apiQuery } from "../../../api/queries";
import { refresh } from "../../../api/queryClient";
import type { Audit, Estimates, Project } from "../../../api/types";
import { count, plural } from "../../../format";
import { ActionButton } from "../../../ui/forms";
import { isUnderWay, JobLine } from "../../../ui/JobLine";
import { Loaded } from "../../../ui/states";
import { AuditCard } from "./AuditCard";
import { IntervalFigures } from "./IntervalFigures";
import { pagesIn, range } from "./wording";

const POLL_MS = 4000;

function RandomSample({ target, estimates }: { target: string; estimates: Estimates }): VNode {
  const sample = estimates.random_sample;
  const { prevalence, precision, recall } = sample;
  return (
    <section class="card" aria-label="Random sample">
      <h2>
        From the random sample <small>{plural(sample.pages, "page")}</small>
      </h2>
      {prevalence ? (
        <>
          <IntervalFigures target={target} of={sample} />
          <p class="plain-words">
            With 95% confidence, {pagesIn(prevalence, estimates.pages)} of the {plural(estimates.pages, "page")} have{" "}
            {target}. {precision && `Of those that the model flags, ${range(precision)} really do. `}
            {recall && `It flags ${range(recall)} of all that do.`}
          </p>
          <small>
            {sample.undecided > 0 &&
              `Skipped or unsettled, and counted both ways: ${plural(sample.undecided, "page")}. `}
            Precision and recall come from the {plural(sample.scored, "page")} settled by the last training, each scored
            by a model that did not learn from its book here. To decide when to stop, use an audit. If you stop as soon
            as these figures look good, their intervals no longer hold.
          </small>
        </>
      ) : (
        <p class="muted">Nothing is known yet. The sample grows as people label the pages that are drawn at random.</p>
      )}
    </section>
  );
}

function prepareLabel([latest]: Audit[]): string {
  if (!latest) return "Prepare an audit";
  return latest.aim === null ? "Prepare it afresh" : "Prepare a new audit";
}

export function EstimatesTab({ project }: { project: Project }): VNode {
  const here = inProject(project.id);
  const found = useQuery(apiQuery("/api/projects/{project_id}/estimates/", { ...here, pollMs: POLL_MS }));
  const prepare = (): Promise<void> => call(api.POST("/api/projects/{project_id}/audits/", here)).then(refresh);
  return (
    <Loaded from={found}>
      {(estimates) => {
        const { audits, preparing, pages } = estimates;

        const beingLabelled = audits[0]?.batch && audits[0].same_question;
        return (
          <>
            <div class="heading">
              <p class="muted">
                An audit uses the model’s scores to choose a sample. It tells you how much {project.target} there is and
                how much the model misses, often with far fewer labels than a random sample needs. You see how many
                before it starts.
              </p>
              {project.my_role === "admin" && !beingLabelled && !(preparing && isUnderWay(preparing)) && (
                <ActionButton primary={!audits.length} onClick={prepare}>
                  {prepareLabel(audits)}
                </ActionButton>
              )}
            </div>
            {preparing && <JobLine job={preparing} />}
            {audits[0] && audits[0].pages < pages && (
              <p class="notice warning">
                The project now has {plural(pages, "page")}. The audit speaks only of the {count(audits[0].pages)} that
                were there when it was prepared.
              </p>
            )}
            {audits.map((audit) => (
              <AuditCard key={audit.id} project={project} audit={audit} />
            ))}
            <RandomSample target={project.target} estimates={estimates} />
          </>
        );
      }}
    </Loaded>
  );
}
