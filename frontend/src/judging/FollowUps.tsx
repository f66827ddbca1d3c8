import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { projectsQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Project } from "../api/types";
import { count, plural } from "../format";
import { at } from "../paths";
import { Field, Form, type Values } from "../ui/forms";
import type { PoolProps } from "./Queries";

function PairsForm({
  submit,
  done,
  onSubmit,
}: {
  submit: string;
  done?: string;
  onSubmit: (perQuery: number) => Promise<void>;
}): VNode {
  return (
    <Form submit={submit} done={done} onSubmit={({ number }) => onSubmit(number("pairs"))}>
      <Field
        label="Pairs for each query, in all"
        hint="They are drawn from the results that someone has called relevant."
      >
        <input class="short" name="pairs" type="number" required min={1} max={100} defaultValue={10} />
      </Field>
    </Form>
  );
}

const addPairs = (project: number, per_query: number): Promise<{ added: number }> =>
  call(api.POST("/api/projects/{project_id}/pairs/", { ...inProject(project), body: { per_query } }));

/** In a preference project. */
export function MorePairs({ project }: { project: Project }): VNode {
  const [added, setAdded] = useState(0);
  return (
    <section class="card narrow">
      <h2>Pairs</h2>
      <p>
        They come from <a href={at(`projects/${project.source_project}/leaderboard`)}>a relevance project</a>, whose
        leaderboard shows how many of these preferences each run meets.
      </p>
      {project.my_role === "admin" && (
        <PairsForm
          submit="Add pairs"
          done={`Added: ${count(added)}.`}
          onSubmit={(perQuery) =>
            addPairs(project.id, perQuery)
              .then((reply) => setAdded(reply.added))
              .then(refresh)
          }
        />
      )}
    </section>
  );
}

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
    route(at(`projects/${id}/`));
  }
  return (
    <section class="card">
      <h2>Side by side</h2>
      <p class="muted">When most results are relevant, asking which of two is better tells rankers apart.</p>
      {followers.map(({ id, name, pages }) => (
        <p key={id}>
          <a href={at(`projects/${id}/`)}>{name}</a>, {plural(pages, "pair")}
        </p>
      ))}
      {!followers.length && <PairsForm submit="Start a preference project" onSubmit={start} />}
    </section>
  );
}

function FlowBack({ project, targets }: { project: Project; targets: Project[] }): VNode {
  const [outcome, setOutcome] = useState("");
  async function send({ number }: Values): Promise<void> {
    const sent = await call(
      api.POST("/api/projects/{project_id}/flow-back/", { ...inProject(project.id), body: { label: number("label") } }),
    );
    setOutcome(
      `${plural(sent.answers, "new answer")} on ${plural(sent.pages, "page")}.` +
        (sent.pages_with_other_verse
          ? ` Left out, since they may have verse: ${count(sent.pages_with_other_verse)}.`
          : "") +
        (sent.strangers.length ? ` Not members of that project: ${sent.strangers.join(", ")}.` : ""),
    );
  }
  return (
    <section class="card">
      <h2>Not poetry</h2>
      <p class="muted">
        Pages whose verse was all judged not to be poetry can become page labels, which teach the finder.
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
        <p>That needs a page project of yours on this collection.</p>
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
      <FlowBack project={project} targets={targets} />
    </div>
  );
}
