import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Account } from "../api/types";
import { siteUrl } from "../paths";
import { CardPage } from "./CardPage";
import { SignIn } from "./SignIn";

/** Replaces every screen once another tab has signed in as someone else. */
export function OtherUserSignedIn({ was, now, onSignIn }: { was: Account; now: Account; onSignIn: () => void }): VNode {
  const [signingIn, setSigningIn] = useState(false);
  if (signingIn) return <SignIn onDone={onSignIn} />;
  return (
    <CardPage title="Someone else has signed in">
      <p role="alert">
        This tab was working as <b>{was.username}</b>, but <b>{now.username}</b> has since signed in from another tab.
        This tab has therefore stopped.
      </p>
      <p class="muted">
        Nothing was saved in the wrong name. Any unsent work is kept in this browser, and will be sent when{" "}
        {was.username} signs in again.
      </p>
      <div class="row">
        <button class="primary" onClick={() => setSigningIn(true)}>
          Sign in again
        </button>
        <button onClick={() => location.assign(siteUrl(""))}>Go on as {now.username}</button>
      </div>
    </CardPage>
  );
}
