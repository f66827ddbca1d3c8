import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import { when } from "../format";
import { Dialog } from "../ui/Dialog";
import { ActionButton, Secret } from "../ui/forms";
import { Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { useSignedIn } from "./session";

/** The list of all accounts, which only site admins see. */
export function Accounts(): VNode {
  const { user } = useSignedIn();
  const accounts = useQuery(apiQuery("/api/accounts/"));
  const [reset, setReset] = useState<{ name: string; link: string }>();
  async function makeLink(user_id: number, name: string): Promise<void> {
    const { link } = await call(api.POST("/api/accounts/{user_id}/reset-link/", { params: { path: { user_id } } }));
    setReset({ name, link });
  }
  async function change(user_id: number, body: { site_admin?: boolean; active?: boolean }): Promise<void> {
    await call(api.PATCH("/api/accounts/{user_id}/", { params: { path: { user_id } }, body }));
    refresh();
  }
  async function promote(id: number, name: string, site_admin: boolean): Promise<void> {
    const question = site_admin
      ? `Let ${name} see and change everything on this site?`
      : `${name} will keep access only to the projects that they are a member of. Continue?`;
    if (confirm(question)) await change(id, { site_admin });
  }
  async function disable(id: number, name: string): Promise<void> {
    const effects = "They are signed out, and their tokens and links stop working permanently. Their work is kept.";
    if (confirm(`Disable the account of ${name}? ${effects}`)) await change(id, { active: false });
  }
  return (
    <section class="card accounts">
      <h2>Everyone on this site</h2>
      <Loaded from={accounts}>
        {(all) => (
          <Table
            rows={all}
            columns={[
              {
                heading: "Name",
                cell: ({ username, site_admin, active }) => (
                  <>
                    {username} {site_admin && <span class="tag">site admin</span>}{" "}
                    {!active && <span class="tag">disabled</span>}
                  </>
                ),
              },
              {
                heading: "Last signed in",
                words: true,
                cell: ({ last_sign_in }) => (last_sign_in ? when(last_sign_in) : "never"),
              },
              {
                heading: "",
                cell: ({ id, username, site_admin, active }) =>
                  id !== user.id && (
                    <div class="row">
                      {(active || site_admin) && (
                        <ActionButton onClick={() => promote(id, username, !site_admin)}>
                          {site_admin ? "Remove as admin" : "Make site admin"}
                        </ActionButton>
                      )}
                      {active && <ActionButton onClick={() => makeLink(id, username)}>Reset password</ActionButton>}
                      <ActionButton onClick={() => (active ? disable(id, username) : change(id, { active: true }))}>
                        {active ? "Disable" : "Enable"}
                      </ActionButton>
                    </div>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
      {reset && (
        <Dialog title={`A new password for ${reset.name}`} onClose={() => setReset(undefined)}>
          <p>Send them this link. It works once, within two days. Their present password works until they use it.</p>
          <Secret label="Link" value={reset.link} />
        </Dialog>
      )}
    </section>
  );
}
