import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../../api/client";
import { projectsQuery } from "../../api/queries";
import type { Project } from "../../api/types";
import { count, plural } from "../../format";
import { siteUrl } from "../../paths";
import { Field, Form, type FormValues } from "../../ui/forms";
import { addPairs, PairsForm } from "../shared/PairsForm";
import type { PoolProps } from "./Queries";

function SideBySide({ project, followers }: { project: Project; followers: Project[] }): VNode {
  const { route } = useLocation();
  async function start(perQuery: number): Promise<void> {
    const body = {
      name: `${project.name.slice(0, 100)}: side by side`,
      template: "preference" as const,
      source_project: project.id,
    };
    const { id } = await call(api.POST("/api/projects/", { body }));
    await addPairs(id, perQuery);
    route(siteUrl(`projects/${id}/`));
  }
  return (
    <section class="card">
      <h2>Side by side</h2>
      <p class="muted">
        When most results are relevant, the rankers all score alike. To tell them apart, ask people which of two results
        is better.
      </p>
      {followers.map(({ id, name, pages }) => (
        <p key={id}>
          <a href={siteUrl(`projects/${id}/`)}>{name}</a>, {plural(pages, "pair")}
        </p>
      ))}
      {!followers.length && <PairsForm submit="Start a preference project" onSubmit={start} />}
    </section>
  );
}

function SendAsPageLabels({ project, targets }: { project: Project; targets: Project[] }): VNode {
  const [outcome, setOutcome] = useState("");
  async function send({ number }: FormValues): Promise<void> {
    const sent = await call(
      api.POST("/api/projects/{project_id}/flow-back/", { ...inProject(project.id), body: { label: number("label") } }),
    );
    const sentences = [`${plural(sent.answers, "new answer")} on ${plural(sent.pages, "page")}.`];
    if (sent.pages_with_other_verse)
      sentences.push(`Left out, since they may have verse: ${count(sent.pages_with_other_verse)}.`);
    if (sent.strangers.length) sentences.push(`Not members of that project: ${sent.strangers.join(", ")}.`);
    setOutcome(sentences.join(" "));
  }
  return (
    <section class="card">
      <h2>Not poetry</h2>
      <p class="muted">
        Where people judged that none of a page’s “poems” is poetry, that page can be sent to a page-labelling project.
        Its poetry finder then learns from the mistake.
      </p>
      {targets.length ? (
        <Form submit="Send them as page labels" done={outcome} onSubmit={send}>
          <Field label="Project and label">
            <select name="label">
              {targets.map(({ id, name, labels }) => (
                <optgroup key={id} label={name}>
                  {labels
                    .filter((label) => !label.positive && !label.archived)
                    .toSorted((a, b) => Number(b.name === "NOT-POETRY") - Number(a.name === "NOT-POETRY"))
                    .map((label) => (
                      <option key={label.id} value={label.id}>
                        {name}: {label.name}
                      </option>
                    ))}
                </optgroup>
              ))}
            </select>
          </Field>
        </Form>
      ) : (
        <p>For that, you need to be an admin of a page-labelling project on this collection.</p>
      )}
    </section>
  );
}

/** What a relevance project's judgments can lead to. */
export function FollowUps({ project }: PoolProps): VNode | null {
  const projects = useQuery(projectsQuery).data;
  if (!projects) return null;
  const targets = projects.filter(
    ({ kind, my_role, collections }) =>
      kind === "page" && my_role === "admin" && collections.includes(project.collections[0]!),
  );
  return (
    <div class="columns level">
      <SideBySide project={project} followers={projects.filter((each) => each.source_project === project.id)} />
      <SendAsPageLabels project={project} targets={targets} />
    </div>
  );
}
