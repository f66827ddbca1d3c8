import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Project, Release, Schemas } from "../api/types";
import { count, decimal, plural } from "../format";
import { Empty, Loaded } from "../ui/states";
import { CompareReleases } from "./CompareReleases";
import { leftOutReasons } from "./leftOut";
import { NewRelease } from "./NewRelease";
import { DataCard, ReleaseCard } from "./ReleaseCard";

const POLL_MS = 2000;

interface Params {
  path: { project_id: number; release_id: number };
}

function ProjectDataCard({ params }: { params: Params }): VNode {
  return <DataCard from={useQuery(apiQuery("/api/projects/{project_id}/releases/{release_id}/card/", { params }))} />;
}

function facts({ pages, kappa, guidelines_version, pseudonyms }: Schemas["ReleaseSummary"]): string {
  const total = Object.values(pages).reduce((sum, each) => sum + each, 0);
  const splits = ["train", "dev", "test"].map((split) => `${count(pages[split] ?? 0)} ${split}`).join(", ");
  const all = [
    `${plural(total, "gold page")}: ${splits}`,
    kappa !== null && `κ ${decimal(kappa)}`,
    guidelines_version && `guidelines version ${guidelines_version}`,
    pseudonyms ? "pseudonyms" : "with names",
  ];
  return all.filter(Boolean).join(" · ");
}

function Summary({ summary }: { summary: Schemas["ReleaseSummary"] }): VNode {
  const reasons = leftOutReasons(summary.left_out);
  return (
    <>
      <span>{facts(summary)}</span>
      {reasons && <span class="muted">Left out: {reasons}.</span>}
      {summary.reprints_across_splits > 0 && (
        <span class="notice warning">
          A poem is reprinted in another split on {plural(summary.reprints_across_splits, "gold page")}. The release
          lists them in reprints.csv.
        </span>
      )}
    </>
  );
}

function ProjectRelease({ project, release }: { project: Project; release: Release }): VNode {
  const params = { path: { project_id: project.id, release_id: release.id } };
  return (
    <ReleaseCard
      release={release}
      downloadPath={`api/projects/${project.id}/releases/${release.id}/download/`}
      dataCard={<ProjectDataCard params={params} />}
      mayWithdraw={project.my_role === "admin"}
      withdraw={() => call(api.POST("/api/projects/{project_id}/releases/{release_id}/withdraw/", { params }))}
      discard={() => call(api.DELETE("/api/projects/{project_id}/releases/{release_id}/", { params }))}
    >
      {release.summary && <Summary summary={release.summary} />}
    </ReleaseCard>
  );
}

export function ReleasesTab({ project }: { project: Project }): VNode {
  const releases = useQuery(
    apiQuery("/api/projects/{project_id}/releases/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  const [adding, setAdding] = useState(false);
  const finished = releases.data?.filter(({ summary }) => summary) ?? [];
  async function onDone(): Promise<void> {
    await releases.refetch(); // so that the list does not appear without the new release
    setAdding(false);
  }
  if (adding)
    return (
      <NewRelease
        project={project}
        earlier={releases.data?.filter(({ sha256 }) => sha256) ?? []}
        onDone={onDone}
        onCancel={() => setAdding(false)}
      />
    );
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
              <ProjectRelease key={release.id} project={project} release={release} />
            ))}
            {finished.length > 0 && project.my_role === "admin" && (
              <p class="muted">
                If you also label in this project: downloading or comparing a release shows you other people’s answers,
                so whatever you answer on its pages afterwards is left out of agreement.
              </p>
            )}
            {finished.length > 1 && <CompareReleases key={finished.length} project={project.id} releases={finished} />}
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
