import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { useResource } from "../api/hooks";
import type { Project, Release } from "../api/types";
import { count, decimal, plural, when } from "../format";
import { at } from "../paths";
import { Dialog } from "../ui/Dialog";
import { ActionButton } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { Prose } from "../ui/Prose";
import { Empty, Loaded } from "../ui/states";
import { Comparing } from "./Comparing";
import { NewRelease } from "./NewRelease";

const POLL_MS = 2000;

interface Params {
  path: { project_id: number; release_id: number };
}

function DataCard({ params }: { params: Params }): VNode {
  const card = useResource(() => call(api.GET("/api/projects/{project_id}/releases/{release_id}/card/", { params })));
  return <Loaded from={card}>{({ html }) => <Prose html={html} />}</Loaded>;
}

function facts({ pages, kappa, guidelines_version, pseudonyms }: NonNullable<Release["summary"]>): string {
  const total = Object.values(pages).reduce((sum, each) => sum + each, 0);
  const splits = ["train", "dev", "test"].map((split) => `${count(pages[split] ?? 0)} ${split}`).join(", ");
  const all = [
    `${plural(total, "gold page")}: ${splits}`,
    kappa !== null && `κ ${decimal(kappa)}`,
    guidelines_version && `guidelines version ${guidelines_version}`,
    pseudonyms && "pseudonyms",
  ];
  return all.filter(Boolean).join(" · ");
}

function ReleaseCard({ project, release, reload }: { project: number; release: Release; reload: () => void }): VNode {
  const [reading, setReading] = useState(false);
  const { summary, job } = release;
  const params = { path: { project_id: project, release_id: release.id } };
  const discard = (): Promise<void> =>
    call(api.DELETE("/api/projects/{project_id}/releases/{release_id}/", { params })).then(reload);
  const megabytes = Math.max(0.1, (summary?.size ?? 0) / 1e6).toLocaleString("en", { maximumFractionDigits: 1 });
  return (
    <section class="card listing" aria-label={release.name}>
      <div class="stack">
        <h2>
          {release.name} <small>{when(release.created_at)}</small>
        </h2>
        {summary ? (
          <>
            <span>{facts(summary)}</span>
            {summary.reprints_across_splits > 0 && (
              <span class="notice warning">
                A poem is reprinted in another split on {plural(summary.reprints_across_splits, "gold page")}. The
                release lists them in reprints.csv.
              </span>
            )}
            <small>
              SHA-256 <code class="checksum">{summary.sha256}</code>
            </small>
          </>
        ) : (
          <JobLine job={job} />
        )}
      </div>
      <div class="row">
        {summary ? (
          <>
            <button onClick={() => setReading(true)}>Data card</button>
            <a class="button" href={at(`api/projects/${project}/releases/${release.id}/download/`)} download>
              Download <small>{megabytes} MB</small>
            </a>
          </>
        ) : (
          <ActionButton onClick={discard}>{isUnderWay(job) ? "Cancel" : "Remove"}</ActionButton>
        )}
      </div>
      {reading && (
        <Dialog title="Data card" onClose={() => setReading(false)}>
          <DataCard params={params} />
        </Dialog>
      )}
    </section>
  );
}

export function ReleasesTab({ project }: { project: Project }): VNode {
  const releases = useResource(
    () => call(api.GET("/api/projects/{project_id}/releases/", inProject(project.id))),
    "",
    POLL_MS,
  );
  const [adding, setAdding] = useState(false);
  const finished = releases.data?.filter(({ summary }) => summary) ?? [];
  function onDone(): void {
    setAdding(false);
    releases.reload();
  }
  if (adding) return <NewRelease project={project} earlier={finished} onDone={onDone} />;
  const about =
    "A release freezes the gold answers, everyone’s raw answers, the splits, the guidelines and a data card in one file that never changes.";
  const add = (
    <button class="primary" onClick={() => setAdding(true)}>
      New release
    </button>
  );
  return (
    <Loaded from={releases}>
      {(all) =>
        all.length ? (
          <>
            <div class="heading">
              <p class="muted">{about}</p>
              {add}
            </div>
            {all.map((release) => (
              <ReleaseCard key={release.id} project={project.id} release={release} reload={releases.reload} />
            ))}
            {finished.length > 1 && <Comparing project={project.id} releases={finished} />}
          </>
        ) : (
          <Empty title="No releases yet">
            <p>{about}</p>
            <div>{add}</div>
          </Empty>
        )
      }
    </Loaded>
  );
}
