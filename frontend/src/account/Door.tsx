import { useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { problemOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import type { Account } from "../api/types";
import { at } from "../paths";
import { aRole } from "../project/RoleChoice";
import { Field, Form, type Values } from "../ui/forms";
import { useTitle, Wordmark } from "../ui/Shell";
import { Loaded, Loading, Problem } from "../ui/states";

export function Door({ title, children }: { title: string; children: ComponentChildren }): VNode {
  useTitle(title);
  return (
    <main class="door">
      <Wordmark />
      <h1>{title}</h1>
      {children}
    </main>
  );
}

function Credentials({ fresh }: { fresh?: boolean }): VNode {
  return (
    <>
      <Field
        label="Username"
        hint={fresh ? "No spaces. The project’s admins and researchers see it beside your labels." : undefined}
      >
        <input name="username" required autocomplete="username" autocapitalize="none" autofocus />
      </Field>
      <Field label="Password" hint={fresh ? "At least 8 characters." : undefined}>
        <input name="password" type="password" required autocomplete={fresh ? "new-password" : "current-password"} />
      </Field>
    </>
  );
}

export function SignIn({ onDone }: { onDone: () => void }): VNode {
  return (
    <Door title="Sign in">
      <Form
        submit="Sign in"
        onSubmit={async ({ text }) => {
          await call(api.POST("/api/session/", { body: { username: text("username"), password: text("password") } }));
          onDone();
        }}
      >
        <Credentials />
      </Form>
      {Object.keys(localStorage).some((key) => key.includes("/outbox/")) && (
        <p class="notice warning">
          Unsent answers are waiting in this browser. They go out when their author signs in.
        </p>
      )}
      <p class="muted">
        No account? Ask a project’s admin for an invitation. If you have forgotten your password, ask the site’s admin.
      </p>
    </Door>
  );
}

export function NoAdminYet(): VNode {
  return (
    <Door title="Nearly ready">
      <p>This site has no admin yet. Open the one-time link that Scansion printed in the terminal when it started.</p>
    </Door>
  );
}

export function Join({ token, user, onSignIn }: { token: string; user: Account | null; onSignIn: () => void }): VNode {
  const params = { path: { token } };
  const invitation = useQuery(apiQuery("/api/join/{token}/", { params }));
  const offer = invitation.data;
  const error = problemOf(invitation);
  const [other, setOther] = useState<"sign in" | "new account">();
  if (other === "sign in" && !user) return <SignIn onDone={onSignIn} />;
  if (!offer) {
    return (
      <Door title="Invitation">
        {error ? <Problem message={error} /> : <Loading />}
        {error && <a href={at("")}>Go to Scansion</a>}
      </Door>
    );
  }
  const asMyself = user && other !== "new account";
  return (
    <Door title={offer.project ? `Join “${offer.project_name}”` : "Create the admin"}>
      <p class="muted">
        {offer.project
          ? `You are invited as ${aRole(offer.role)}.`
          : "This account imports books, makes projects and invites people."}
        {offer.author && ` Your account will take over the imported work of “${offer.author}”.`}
      </p>
      {asMyself && offer.hidden && (
        <p class="notice warning">{offer.hidden} That holds even if you are a researcher elsewhere.</p>
      )}
      <Form
        submit={asMyself ? `Join as ${user.username}` : "Create account"}
        onSubmit={async ({ text }) => {
          const account = { username: text("username"), password: text("password") };
          await call(api.POST("/api/join/{token}/", { params, body: asMyself ? (undefined as never) : account }));
          location.replace(at(""));
        }}
      >
        {!asMyself && <Credentials fresh />}
      </Form>
      {offer.project && !other && (
        <button class="link" onClick={() => setOther(user ? "new account" : "sign in")}>
          {user ? "Make a new account instead" : "I already have an account"}
        </button>
      )}
    </Door>
  );
}

export function Reset({ token }: { token: string }): VNode {
  const params = { path: { token } };
  const found = useQuery(apiQuery("/api/reset/{token}/", { params }));
  async function reset({ text }: Values): Promise<void> {
    await call(api.POST("/api/reset/{token}/", { params, body: { password: text("password") } }));
    location.replace(at(""));
  }
  return (
    <Door title="Choose a new password">
      <Loaded from={found}>
        {({ username }) => (
          <Form submit="Save it and sign in" onSubmit={reset}>
            <Field label={`New password for ${username}`} hint="At least 8 characters.">
              <input name="password" type="password" required autocomplete="new-password" autofocus />
            </Field>
          </Form>
        )}
      </Loaded>
    </Door>
  );
}
