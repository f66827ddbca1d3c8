import { useMutation } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { downloadFile } from "../api/download";
import { ApiError, messageOf } from "../api/errors";
import { siteUrl } from "../paths";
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

/** A link to a file. If the download fails, a dialog says why. */
export function Download({ path, name, children, ...style }: Props): VNode {
  const download = useMutation({ mutationFn: (url: string) => downloadFile(url, name) });
  function start(event: MouseEvent): void {
    event.preventDefault();
    // A small file can arrive between the two clicks of a double click.
    if (download.isPending || event.detail > 1) return;
    download.mutate(siteUrl(path));
  }
  return (
    <>
      <a
        class={style.class}
        href={siteUrl(path)}
        download={name ?? true}
        aria-busy={download.isPending}
        onClick={start}
      >
        {children}
      </a>
      {download.error && <Failure error={download.error} onClose={download.reset} />}
    </>
  );
}
