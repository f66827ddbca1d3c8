import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { problemOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import type { Account } from "../api/types";
import { siteUrl } from "../paths";
import { aRole } from "../project/RoleChoice";
import { Form, type FormValues } from "../ui/forms";
import { Loading, Problem } from "../ui/states";
import { CardPage } from "./CardPage";
import { Credentials, SignIn } from "./SignIn";

export function Join({ token, user, onSignIn }: { token: string; user: Account | null; onSignIn: () => void }): VNode {
  const params = { path: { token } };
  const invitation = useQuery(apiQuery("/api/join/{token}/", { params }));
  const offer = invitation.data;
  const error = problemOf(invitation);
  const [alternative, setAlternative] = useState<"sign in" | "new account">();
  if (alternative === "sign in" && !user) return <SignIn onDone={onSignIn} />;
  if (!offer) {
    return (
      <CardPage title="Invitation">
        {error ? <Problem message={error} /> : <Loading />}
        {error && <a href={siteUrl("")}>{user ? "Go to my work" : "Sign in, if you have joined already"}</a>}
      </CardPage>
    );
  }
  const asMyself = user && alternative !== "new account";
  async function join({ text }: FormValues): Promise<void> {
    const account = { username: text("username"), password: text("password") };
    const body = asMyself ? (undefined as never) : account;
    const { cohort, project } = await call(api.POST("/api/join/{token}/", { params, body }));
    location.replace(siteUrl(cohort ? `projects/${project}/label` : ""));
  }
  return (
    <CardPage title={offer.project ? `Join “${offer.project_name}”` : "Create the admin"}>
      <p class="muted">
        {offer.project
          ? `You are invited as ${aRole(offer.role)}.`
          : "With this account you can import books, create projects and invite people."}
        {offer.author && ` Your account will take over the imported work of “${offer.author}”.`}
      </p>
      {asMyself && offer.hidden && (
        <p class="notice warning">{offer.hidden} This applies even if you are a researcher in another project.</p>
      )}
      <Form submit={asMyself ? `Join as ${user.username}` : "Create account"} onSubmit={join}>
        {!asMyself && <Credentials isNew />}
      </Form>
      {offer.project && !alternative && (
        <button class="link" onClick={() => setAlternative(user ? "new account" : "sign in")}>
          {user ? "Make a new account instead" : "I already have an account"}
        </button>
      )}
    </CardPage>
  );
}
