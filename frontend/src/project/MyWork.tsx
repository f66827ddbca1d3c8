import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { projectsQuery } from "../api/queries";
import type { Project } from "../api/types";
import { MyBatches } from "../batches/MyBatches";
import { count, plural } from "../format";
import { hasNewGuidelines } from "../guidelines/loading";
import { siteUrl } from "../paths";
import { ActionButton } from "../ui/forms";
import { Shell } from "../ui/Shell";
import { Empty, Loaded } from "../ui/states";

function labelLinkText({ my_labelled, my_skipped, my_quota }: Project): string {
  if (my_quota !== null && my_labelled >= my_quota) return "Show my completion code";
  return my_labelled + my_skipped ? "Go on labelling" : "Start labelling";
}

export function LabelLink({ project }: { project: Project }): VNode | null {
  if (project.my_role === "researcher") return null;
  return (
    <a class="button primary" href={siteUrl(`projects/${project.id}/label`)}>
      {labelLinkText(project)}
    </a>
  );
}

function ProjectCard({ project }: { project: Project }): VNode {
  const { my_role: role, my_labelled: labelled, my_skipped: skipped } = project;
  const done = `you have labelled ${count(labelled)}${skipped ? ` and skipped ${count(skipped)}` : ""}`;
  return (
    <li class="card listing">
      <div class="stack">
        <h2>
          {project.name} <span class="tag">{role}</span>{" "}
          {project.my_work_set_aside && <span class="tag queued">set aside</span>}
        </h2>
        <span class="muted">
          {plural(project.pages, "page")}
          {role !== "researcher" && ` · ${done}`}
        </span>
        <MyBatches project={project} />
        {project.instructions && <p class="instructions">{project.instructions}</p>}
      </div>
      <div class="row">
        {role === "annotator" && project.guidelines_version > 0 && (
          <a class="button" href={siteUrl(`projects/${project.id}/guidelines`)}>
            Guidelines {hasNewGuidelines(project) && <span class="tag queued">new</span>}
          </a>
        )}
        {role !== "annotator" && (
          <a class="button" href={siteUrl(`projects/${project.id}`)}>
            Open project
          </a>
        )}
        <LabelLink project={project} />
      </div>
    </li>
  );
}

function Welcome(): VNode {
  const { route } = useLocation();
  async function createSample(): Promise<void> {
    const { id } = await call(api.POST("/api/sample/"));
    route(siteUrl(`projects/${id}`));
  }
  return (
    <div class="columns level">
      <section class="card">
        <h2>Try the sample project</h2>
        <p>
          It has four short, made-up books with verse, prose, recipes, indexes and poems hidden in prose. Label a dozen
          pages, and a model starts to choose the next ones for you.
        </p>
        <div class="row">
          <ActionButton primary onClick={createSample}>
            Create the sample project
          </ActionButton>
        </div>
      </section>
      <section class="card">
        <h2>Bring your own books</h2>
        <p>
          Upload scans, OCR, PDFs or text, or fetch books from a library or the Internet Archive. Then start a project
          on them.
        </p>
        <div class="row">
          <a class="button" href={siteUrl("library")}>
            Go to the library
          </a>
        </div>
      </section>
    </div>
  );
}

export function MyWork(): VNode {
  const { user } = useSignedIn();
  const projects = useQuery(projectsQuery);
  const noProjects = user.site_admin ? (
    <Welcome />
  ) : (
    <Empty title="You are not in any project yet">
      <p>Ask a project’s admin for an invitation link.</p>
    </Empty>
  );
  return (
    <Shell title="My work">
      <header class="heading">
        <h1>My work</h1>
        {user.site_admin && (
          <a class="button" href={siteUrl("projects/new")}>
            New project
          </a>
        )}
      </header>
      <Loaded from={projects}>
        {(all) =>
          all.length ? (
            <ul class="stack wide">
              {all.map((project) => (
                <ProjectCard key={project.id} project={project} />
              ))}
            </ul>
          ) : (
            noProjects
          )
        }
      </Loaded>
    </Shell>
  );
}
