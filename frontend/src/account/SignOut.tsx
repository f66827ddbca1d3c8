import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import type { Account } from "../api/types";
import { siteUrl } from "../paths";
import { Dialog } from "../ui/Dialog";
import { ActionButton, Form } from "../ui/forms";
import { forgetEntries } from "./workerKeys";

async function signOut(): Promise<void> {
  await call(api.DELETE("/api/session/"));
  location.assign(siteUrl(""));
}

/** Otherwise the next person at this browser could open the worker’s account. */
async function signOutWorker(): Promise<void> {
  forgetEntries();
  await signOut();
}

export function SignOut({ user }: { user: Account }): VNode {
  const [isAsking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  if (user.has_password) return <ActionButton onClick={signOut}>Sign out</ActionButton>;
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        Sign out
      </button>
      {isAsking && (
        <Dialog title="Sign out for good?" onClose={close}>
          <Form submit="Sign out for good" onSubmit={signOutWorker} onCancel={close}>
            <p>
              Your answers are kept, but you will not be able to go back to any study that you began in this browser.
              Copy your completion code first.
            </p>
          </Form>
        </Dialog>
      )}
    </>
  );
}
