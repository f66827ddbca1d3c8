import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../../../api/client";
import { collectionsQuery } from "../../../api/queries";
import { refresh } from "../../../api/queryClient";
import type { Project, Schemas } from "../../../api/types";
import { plural, sizeOf } from "../../../format";
import { Dialog } from "../../../ui/Dialog";
import { Field, Form, type FormValues } from "../../../ui/forms";
import { isUnderWay, JobLine } from "../../../ui/JobLine";
import { Loaded } from "../../../ui/states";
import { ProjectJobs } from "../../shared/ProjectJobs";

interface Props {
  project: Project;
  state: Schemas["IndexState"];
}

function aboutSources(state: Props["state"]): string {
  const parts = [
    state.gold_pages && `gold on ${plural(state.gold_pages, "page")}`,
    state.people_pages && `people’s answers on ${plural(state.people_pages, "page")}`,
    state.model_pages &&
      `${state.taggers.join(" and ")} on ${plural(state.model_pages, "page")} that nobody has checked`,
  ].filter((part) => part !== 0);
  if (!parts.length) return "The index lists the names that people have marked, and those that a model finds.";
  const disputed = state.disputed_pages
    ? ` On ${plural(state.disputed_pages, "disputed page")}, only what everyone agrees on counts.`
    : "";
  return `Names come from ${new Intl.ListFormat("en").format(parts)}.${disputed}`;
}

function TaggingDialog({
  project,
  state,
  onStarted,
  onClose,
}: Props & { onStarted: () => void; onClose: () => void }): VNode {
  const collections = useQuery(collectionsQuery);
  async function tag({ number, text }: FormValues): Promise<void> {
    const body = { collection: number("collection"), ready_tagger: text("tagger") };
    await call(api.POST("/api/projects/{project_id}/entities/names/", { ...inProject(project.id), body }));
    refresh();
    onStarted();
    onClose();
  }
  return (
    <Dialog title="Tag books with a model" onClose={onClose}>
      <Loaded from={collections}>
        {(all) => (
          <Form submit="Tag them" onSubmit={tag}>
            <Field label="Collection">
              <select name="collection" required>
                {all.map((each) => (
                  <option key={each.id} value={each.id} selected={each.id === project.collections[0]}>
                    {each.name} ({sizeOf(each)})
                  </option>
                ))}
              </select>
            </Field>
            <Field
              label="Model"
              hint="A ready-made tagger needs no labelled pages. It is downloaded when it is first used."
            >
              <select name="tagger">
                {state.model && <option value="">The project’s model {state.model}</option>}
                {state.ready_taggers.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </Field>
            <p class="muted">
              This replaces what other models found in these books. People’s answers, and corrections of the groups,
              stay.{project.part && " Only the part that this project is on is tagged."}
            </p>
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}

export function IndexSummary({ project, state }: Props): VNode {
  const [isAsking, setAsking] = useState(false);
  const [hasTagged, setHasTagged] = useState(false);
  const { updating } = state;
  const canTag = project.my_role === "admin" && (state.model !== null || state.ready_taggers.length > 0);
  const isInTrouble = updating && (updating.no_worker || !isUnderWay(updating));
  return (
    <section class="stack" aria-label="Sources">
      <div class="heading">
        <p class="muted">{aboutSources(state)}</p>
        <span role="status">{updating && !isInTrouble && <span class="tag running">updating</span>}</span>
        {canTag && (
          <button class={state.books.length ? undefined : "primary"} onClick={() => setAsking(true)}>
            Tag books with a model
          </button>
        )}
      </div>
      {state.unmatched_labels.length > 0 && (
        <p class="muted">
          Imported spans labelled {new Intl.ListFormat("en").format(state.unmatched_labels)} are left out. To count
          them, add their labels to the project.
        </p>
      )}
      <ProjectJobs project={project} jobs={state.tagging.filter((job) => hasTagged || job.state !== "done")} />
      {isInTrouble && <JobLine job={updating} />}
      {isAsking && (
        <TaggingDialog
          project={project}
          state={state}
          onStarted={() => setHasTagged(true)}
          onClose={() => setAsking(false)}
        />
      )}
    </section>
  );
}
