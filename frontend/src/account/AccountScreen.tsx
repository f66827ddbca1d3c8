import type { VNode } from "preact";
import { api, call } from "../api/client";
import { Field, Form, type FormValues } from "../ui/forms";
import { Shell } from "../ui/Shell";
import { Accounts } from "./Accounts";
import { useSignedIn } from "./session";
import { SignOut } from "./SignOut";
import { Tokens } from "./Tokens";

function changePassword({ text }: FormValues): Promise<unknown> {
  return call(api.POST("/api/account/password/", { body: { current: text("current"), password: text("new") } }));
}

function PasswordForm(): VNode {
  return (
    <Form
      submit="Change password"
      done="Changed. You are signed out in other browsers. Your tokens, and any unused links that you made, no longer work."
      onSubmit={changePassword}
    >
      <Field label="Current password">
        <input name="current" type="password" required autocomplete="current-password" />
      </Field>
      <Field label="New password" hint="At least 8 characters.">
        <input name="new" type="password" required autocomplete="new-password" />
      </Field>
    </Form>
  );
}

export function AccountScreen(): VNode {
  const { user } = useSignedIn();
  return (
    <Shell title="Account">
      <header class="heading">
        <h1>{user.username}</h1>
        <SignOut user={user} />
      </header>
      <div class="columns">
        <section class="card">
          <h2>Password</h2>
          {user.has_password ? (
            <PasswordForm />
          ) : (
            <p>You have none. To come back, open your study’s link again in this browser.</p>
          )}
        </section>
        <Tokens />
      </div>
      {user.site_admin && <Accounts />}
    </Shell>
  );
}
