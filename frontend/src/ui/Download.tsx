import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { downloadFile } from "../api/download";
import { ApiError, messageOf } from "../api/errors";
import { at } from "../paths";
import { Dialog } from "./Dialog";
import { Problem } from "./states";

interface Props {
  /** From the site's root, such as `api/schema/`. */
  path: string;
  class?: string;
  /** For a file that the server does not name. */
  name?: string;
  children: ComponentChildren;
}

function Failure({ error, onClose }: { error: unknown; onClose: () => void }): VNode {
  const signedOut = error instanceof ApiError && error.status === 401;
  return (
    <Dialog title="Nothing was downloaded" onClose={onClose}>
      <Problem message={signedOut ? "You are signed out. Sign in, then download it again." : messageOf(error)} />
      {signedOut && (
        <div class="row">
          <button type="button" class="primary" onClick={() => location.reload()}>
            Sign in
          </button>
        </div>
      )}
    </Dialog>
  );
}

/** A link to a file, which says why if the file does not come. Every download in the app is one of these. */
export function Download({ path, name, children, ...style }: Props): VNode {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>();
  function start(event: MouseEvent): void {
    event.preventDefault();
    if (busy || event.detail > 1) return; // a small file can arrive between the two clicks of a double click
    setBusy(true);
    void downloadFile(at(path), name)
      .catch(setError)
      .finally(() => setBusy(false));
  }
  return (
    <>
      <a class={style.class} href={at(path)} download={name ?? true} aria-busy={busy} onClick={start}>
        {children}
      </a>
      {error !== undefined && <Failure error={error} onClose={() => setError(undefined)} />}
    </>
  );
}
