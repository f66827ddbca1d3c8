import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Door, SignIn } from "./account/Door";
import type { Account } from "./api/types";
import { at } from "./paths";

/** In place of every screen, once another tab has signed in as someone else. */
export function SomeoneElse({ was, now, onSignIn }: { was: Account; now: Account; onSignIn: () => void }): VNode {
  const [signingIn, setSigningIn] = useState(false);
  if (signingIn) return <SignIn onDone={onSignIn} />;
  return (
    <Door title="Someone else has signed in">
      <p role="alert">
        This tab was working as <b>{was.username}</b>, but <b>{now.username}</b> has since signed in from another tab,
        so it has stopped.
      </p>
      <p class="muted">
        Nothing was saved in the wrong name. Any unsent work is kept in this browser, and goes out when {was.username}{" "}
        signs in again.
      </p>
      <div class="row">
        <button class="primary" onClick={() => setSigningIn(true)}>
          Sign in again
        </button>
        <button onClick={() => location.assign(at(""))}>Go on as {now.username}</button>
      </div>
    </Door>
  );
}
