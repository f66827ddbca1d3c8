import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import { when } from "../format";
import { siteUrl } from "../paths";
import { ActionButton, Field, Form, type FormValues, Secret } from "../ui/forms";
import { Loaded } from "../ui/states";

export function Tokens(): VNode {
  const tokens = useQuery(apiQuery("/api/account/tokens/"));
  const [made, setMade] = useState<{ id: number; token: string }>();
  async function make({ text }: FormValues): Promise<void> {
    setMade(await call(api.POST("/api/account/tokens/", { body: { name: text("name") } })));
    refresh();
  }
  async function revoke(token_id: number): Promise<void> {
    await call(api.DELETE("/api/account/tokens/{token_id}/", { params: { path: { token_id } } }));
    if (made?.id === token_id) setMade(undefined);
    refresh();
  }
  return (
    <section class="card">
      <h2>Tokens for scripts</h2>
      <p class="muted">
        A script that sends <code>Authorization: Token …</code> to <a href={siteUrl("reference")}>the API</a> can do
        everything that you can, except create tokens, reset passwords and appoint site admins. Revoking a token also
        cancels any unused invitations that were made with it.
      </p>
      <Form submit="Make a token" onSubmit={make}>
        <Field label="What it is for">
          <input name="name" required maxLength={80} autocomplete="off" />
        </Field>
        {made && <Secret label="Your token" value={made.token} />}
      </Form>
      <Loaded from={tokens}>
        {(all) => (
          <ul class="stack">
            {all.map(({ id, name, created_at }) => (
              <li key={id} class="row spread">
                <span>
                  <bdi>{name}</bdi> <small>made {when(created_at)}</small>
                </span>
                <ActionButton onClick={() => revoke(id)}>Revoke</ActionButton>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}
