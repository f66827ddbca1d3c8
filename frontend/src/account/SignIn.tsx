import type { VNode } from "preact";
import { api, call } from "../api/client";
import { Field, Form, type FormValues } from "../ui/forms";
import { CardPage } from "./CardPage";
import { hasWorkedHere } from "./workerKeys";

export function Credentials({ isNew }: { isNew?: boolean }): VNode {
  return (
    <>
      <Field
        label="Username"
        hint={isNew ? "No spaces. The project’s admins and researchers see it beside your labels." : undefined}
      >
        <input name="username" required autocomplete="username" autocapitalize="none" autofocus />
      </Field>
      <Field label="Password" hint={isNew ? "At least 8 characters." : undefined}>
        <input name="password" type="password" required autocomplete={isNew ? "new-password" : "current-password"} />
      </Field>
    </>
  );
}

const hasUnsentWork = (): boolean => Object.keys(localStorage).some((key) => key.includes("/outbox/"));

export function SignIn({ onDone }: { onDone: () => void }): VNode {
  async function signIn({ text }: FormValues): Promise<void> {
    await call(api.POST("/api/session/", { body: { username: text("username"), password: text("password") } }));
    onDone();
  }
  return (
    <CardPage title="Sign in">
      <Form submit="Sign in" onSubmit={signIn}>
        <Credentials />
      </Form>
      {hasUnsentWork() && (
        <p class="notice warning">
          Unsent answers are waiting in this browser. They will be sent when their author signs in.
        </p>
      )}
      {hasWorkedHere() && <p class="notice">Paid workers have no password. Open your study’s link again to go on.</p>}
      <p class="muted">
        No account? Ask a project’s admin for an invitation. If you have forgotten your password, ask the site’s admin.
      </p>
    </CardPage>
  );
}

export function NoAdminYet(): VNode {
  return (
    <CardPage title="Nearly ready">
      <p>This site has no admin yet. Open the one-time link that Scansion printed in the terminal when it started.</p>
    </CardPage>
  );
}
