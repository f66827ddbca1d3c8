import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Project, Release, Schemas } from "../api/types";
import { count, decimal, plural, when } from "../format";
import { Dialog } from "../ui/Dialog";
import { Download } from "../ui/Download";
import { ActionButton, Form } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { Prose } from "../ui/Prose";
import { Empty, Loaded } from "../ui/states";
import { CompareReleases } from "./CompareReleases";
import { leftOutReasons } from "./leftOut";
import { NewRelease } from "./NewRelease";

const POLL_MS = 2000;

interface Params {
  path: { project_id: number; release_id: number };
}

function DataCard({ params }: { params: Params }): VNode {
  const card = useQuery(apiQuery("/api/projects/{project_id}/releases/{release_id}/card/", { params }));
  return <Loaded from={card}>{({ html }) => <Prose html={html} />}</Loaded>;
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

interface CardProps {
  project: Project;
  release: Release;
}

const paramsOf = ({ project, release }: CardProps): Params => ({
  path: { project_id: project.id, release_id: release.id },
});

function Withdrawal({ onClose, ...card }: CardProps & { onClose: () => void }): VNode {
  async function withdraw(): Promise<void> {
    await call(api.POST("/api/projects/{project_id}/releases/{release_id}/withdraw/", { params: paramsOf(card) }));
    onClose();
    refresh();
  }
  return (
    <Dialog title={`Withdraw ${card.release.name}?`} onClose={onClose}>
      <Form submit="Withdraw the release" onSubmit={withdraw} onCancel={onClose}>
        <p>
          Its file is deleted from this site, and this cannot be undone. Its name and checksum stay in the list, so that
          a citation can still be checked.
        </p>
        <p class="muted">Copies that people have downloaded, and earlier backups, are not affected.</p>
      </Form>
    </Dialog>
  );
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

function FinishedActions({ size, ...card }: CardProps & { size: number }): VNode {
  const [dialog, setDialog] = useState<"card" | "withdrawal">();
  const close = (): void => setDialog(undefined);
  const { project, release } = card;
  const megabytes = Math.max(0.1, size / 1e6).toLocaleString("en", { maximumFractionDigits: 1 });
  return (
    <div class="row">
      {project.my_role === "admin" && (
        <button class="quiet" onClick={() => setDialog("withdrawal")}>
          Withdraw…
        </button>
      )}
      <button onClick={() => setDialog("card")}>Data card</button>
      <Download class="button" path={`api/projects/${project.id}/releases/${release.id}/download/`}>
        Download <small>{megabytes} MB</small>
      </Download>
      {dialog === "card" && (
        <Dialog title="Data card" onClose={close}>
          <DataCard params={paramsOf(card)} />
        </Dialog>
      )}
      {dialog === "withdrawal" && <Withdrawal {...card} onClose={close} />}
    </div>
  );
}

function ReleaseCard(card: CardProps): VNode {
  const { name, created_at, summary, job, sha256, withdrawn_at } = card.release;
  const discard = (): Promise<void> =>
    call(api.DELETE("/api/projects/{project_id}/releases/{release_id}/", { params: paramsOf(card) })).then(refresh);
  return (
    <section class="card listing" aria-label={name}>
      <div class="stack">
        <h2>
          {name} <small>{when(created_at)}</small>
        </h2>
        {summary && <Summary summary={summary} />}
        {withdrawn_at && <span class="muted">Withdrawn ({when(withdrawn_at)}). Its file is deleted.</span>}
        {sha256 ? (
          <small>
            SHA-256 <code class="checksum">{sha256}</code>
          </small>
        ) : (
          <JobLine job={job} />
        )}
      </div>
      {summary && <FinishedActions {...card} size={summary.size} />}
      {!sha256 && (
        <div class="row">
          <ActionButton onClick={discard}>{isUnderWay(job) ? "Cancel" : "Remove"}</ActionButton>
        </div>
      )}
    </section>
  );
}

export function ReleasesTab({ project }: { project: Project }): VNode {
  const releases = useQuery(
    apiQuery("/api/projects/{project_id}/releases/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  const [adding, setAdding] = useState(false);
  const finished = releases.data?.filter(({ summary }) => summary) ?? [];
  function onDone(): void {
    setAdding(false);
    refresh();
  }
  if (adding)
    return (
      <NewRelease project={project} earlier={releases.data?.filter(({ sha256 }) => sha256) ?? []} onDone={onDone} />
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
              <ReleaseCard key={release.id} project={project} release={release} />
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
