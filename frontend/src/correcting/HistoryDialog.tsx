import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Schemas } from "../api/types";
import { when } from "../format";
import { Dialog } from "../ui/Dialog";
import { ActionButton } from "../ui/forms";
import { Empty, Loaded } from "../ui/states";
import { Difference } from "./Difference";

type Version = Schemas["TextVersionInfo"];

export const VERSIONS = "/api/pages/{page_id}/versions/";

export async function undoVersion(page_id: number, number: number): Promise<void> {
  await call(api.POST(`${VERSIONS}{number}/undo/`, { params: { path: { page_id, number } } }));
  refresh();
}

function titleOf({ source, undoes }: Version): string {
  if (undoes !== null) return `Undo of version ${undoes}`;
  return source === "correction" ? "Correction" : "New OCR";
}

function Change({ page, version }: { page: number; version: Version }): VNode {
  const mayUndo = useSignedIn().user.site_admin || version.source !== "new-ocr";
  return (
    <li class="stack">
      <div class="row spread">
        <span>
          <b>
            {version.number}. {titleOf(version)}
          </b>{" "}
          <small>{[version.author, when(version.created_at)].filter(Boolean).join(", ")}</small>
        </span>
        {version.undone ? (
          <span class="tag">undone</span>
        ) : (
          mayUndo && <ActionButton onClick={() => undoVersion(page, version.number)}>Undo</ActionButton>
        )}
      </div>
      {version.changes.map(({ line, before, after }) => (
        <p key={line} class="numbered-line">
          <small>{line + 1}</small>
          <Difference before={before} after={after} />
        </p>
      ))}
    </li>
  );
}

export function HistoryDialog({ page, onClose }: { page: number; onClose: () => void }): VNode {
  const found = useQuery(apiQuery(VERSIONS, { params: { path: { page_id: page } } }));
  return (
    <Dialog title="History of this page" aside onClose={onClose}>
      <Loaded from={found}>
        {(versions) =>
          versions.length ? (
            <ul class="line-changes">
              {versions.map((version) => (
                <Change key={version.number} page={page} version={version} />
              ))}
            </ul>
          ) : (
            <Empty title="No changes yet">
              <p>The text is as it was imported.</p>
            </Empty>
          )
        }
      </Loaded>
    </Dialog>
  );
}
