import type { UseQueryResult } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { refresh } from "../api/queryClient";
import type { Release } from "../api/types";
import { when } from "../format";
import { Dialog } from "../ui/Dialog";
import { Download } from "../ui/Download";
import { ActionButton, Form } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { Prose } from "../ui/Prose";
import { Loaded } from "../ui/states";

interface Props {
  release: Omit<Release, "summary"> & { summary: { size: number } | null };
  downloadPath: string;
  /** Rendered only once its dialog is opened. */
  dataCard: VNode;
  mayWithdraw: boolean;
  withdraw: () => Promise<unknown>;
  discard: () => Promise<unknown>;
  /** What the release holds. */
  children: ComponentChildren;
}

export function DataCard({ from }: { from: UseQueryResult<{ html: string }> }): VNode {
  return <Loaded from={from}>{({ html }) => <Prose html={html} />}</Loaded>;
}

function Withdrawal({ release, withdraw, onClose }: Props & { onClose: () => void }): VNode {
  async function confirm(): Promise<void> {
    await withdraw();
    onClose();
    refresh();
  }
  return (
    <Dialog title={`Withdraw ${release.name}?`} onClose={onClose}>
      <Form submit="Withdraw the release" onSubmit={confirm} onCancel={onClose}>
        <p>
          Its file is deleted from this site, and this cannot be undone. Its name and checksum stay in the list, so that
          a citation can still be checked.
        </p>
        <p class="muted">Copies that people have downloaded, and earlier backups, are not affected.</p>
      </Form>
    </Dialog>
  );
}

function FinishedActions({ size, ...card }: Props & { size: number }): VNode {
  const [dialog, setDialog] = useState<"card" | "withdrawal">();
  const close = (): void => setDialog(undefined);
  const megabytes = Math.max(0.1, size / 1e6).toLocaleString("en", { maximumFractionDigits: 1 });
  return (
    <div class="row">
      {card.mayWithdraw && (
        <button class="quiet" onClick={() => setDialog("withdrawal")}>
          Withdraw…
        </button>
      )}
      <button onClick={() => setDialog("card")}>Data card</button>
      <Download class="button" path={card.downloadPath}>
        Download <small>{megabytes} MB</small>
      </Download>
      {dialog === "card" && (
        <Dialog title="Data card" onClose={close}>
          {card.dataCard}
        </Dialog>
      )}
      {dialog === "withdrawal" && <Withdrawal {...card} onClose={close} />}
    </div>
  );
}

/** A release in a list: of a project’s answers, or of a collection’s poems. */
export function ReleaseCard(card: Props): VNode {
  const { name, created_at, summary, job, sha256, withdrawn_at } = card.release;
  return (
    <section class="card listing" aria-label={name}>
      <div class="stack">
        <h2>
          {name} <small>{when(created_at)}</small>
        </h2>
        {card.children}
        {withdrawn_at && <span class="muted">Withdrawn ({when(withdrawn_at)}). Its file is deleted.</span>}
        {sha256 ? (
          <small>
            SHA-256 <code class="checksum">{sha256}</code>
          </small>
        ) : (
          <JobLine job={job} title="Release" />
        )}
      </div>
      {summary && <FinishedActions {...card} size={summary.size} />}
      {!sha256 && (
        <div class="row">
          <ActionButton onClick={() => card.discard().then(refresh)}>
            {isUnderWay(job) ? "Cancel" : "Remove"}
          </ActionButton>
        </div>
      )}
    </section>
  );
}
