import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { useAction, useResource } from "../api/hooks";
import type { Member, Role } from "../api/types";
import { count, plural, when } from "../format";
import { ActionButton, Field, Form, Secret } from "../ui/forms";
import { Loaded, Problem } from "../ui/states";
import type { TabProps } from "./tabs";

const ROLES: Role[] = ["annotator", "researcher", "admin"];

const roleOptions = (): VNode[] => ROLES.map((role) => <option key={role}>{role}</option>);

function Members({ project, reload }: TabProps): VNode {
  const members = useResource(() => call(api.GET("/api/projects/{project_id}/members/", inProject(project.id))));
  const action = useAction();
  function change(member: Member, body: { role?: Role; active?: boolean }): void {
    const params = { path: { project_id: project.id, member_id: member.id } };
    const request = call(api.PATCH("/api/projects/{project_id}/members/{member_id}/", { params, body }));
    action.run(() => request.finally(members.reload).then(reload));
  }
  const [claim, setClaim] = useState<{ name: string; link: string }>();
  async function invite({ id, role, name }: Member): Promise<void> {
    const request = { ...inProject(project.id), body: { role, author: id } };
    setClaim({ name, link: (await call(api.POST("/api/projects/{project_id}/invitations/", request))).link });
  }
  async function withdrawAnswers({ id, name, labelled, skipped }: Member): Promise<void> {
    const question = `Withdraw the ${plural(labelled + skipped, "answer")} imported as the work of ${name}?`;
    if (!confirm(`${question} They stop counting everywhere but in releases already made.`)) return;
    const params = { path: { project_id: project.id, member_id: id } };
    await call(api.DELETE("/api/projects/{project_id}/members/{member_id}/answers/", { params })).finally(
      members.reload,
    );
    reload();
  }
  function toggle(member: Member): void {
    if (!member.active || confirm(`Remove ${member.name} from the project?`))
      change(member, { active: !member.active });
  }
  return (
    <section class="card">
      <h2>Members</h2>
      <Problem message={action.error} />
      <Loaded from={members}>
        {(all) => (
          <table>
            <thead>
              <tr>
                <th>Name</th>
                <th>Role</th>
                <th class="number">Labelled</th>
                <th class="number">Skipped</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {all.map((member) => (
                <tr key={member.id}>
                  <th scope="row">
                    {member.name} {!member.active && <span class="tag">removed</span>}
                    {member.active && !member.can_sign_in && (
                      <>
                        <span class="tag">imported</span>{" "}
                        <button class="link" onClick={() => action.run(() => invite(member))}>
                          Invite
                        </button>
                      </>
                    )}
                  </th>
                  <td>
                    <select
                      aria-label={`Role of ${member.name}`}
                      value={member.role}
                      disabled={!member.active}
                      onChange={(event) => change(member, { role: event.currentTarget.value as Role })}
                    >
                      {roleOptions()}
                    </select>
                  </td>
                  <td class="number">{count(member.labelled)}</td>
                  <td class="number">{count(member.skipped)}</td>
                  <td class="number">
                    {member.can_sign_in ? (
                      <button class="link" onClick={() => toggle(member)}>
                        {member.active ? "Remove" : "Restore"}
                      </button>
                    ) : (
                      (member.active || member.labelled + member.skipped > 0) && (
                        <button
                          class="link"
                          disabled={action.busy}
                          onClick={() => action.run(() => withdrawAnswers(member))}
                        >
                          Withdraw answers
                        </button>
                      )
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
      {claim && <Secret label={`Link for whoever did the work of ${claim.name}`} value={claim.link} />}
      <small>Someone who is removed loses access. Their work stays, and still counts.</small>
    </section>
  );
}

function Invitations({ project }: TabProps): VNode {
  const here = inProject(project.id);
  const unused = useResource(() => call(api.GET("/api/projects/{project_id}/invitations/", here)));
  const [made, setMade] = useState<{ id: number; link: string }>();
  async function withdraw(invitation_id: number): Promise<void> {
    const params = { path: { project_id: project.id, invitation_id } };
    await call(api.DELETE("/api/projects/{project_id}/invitations/{invitation_id}/", { params })).finally(
      unused.reload,
    );
    if (made?.id === invitation_id) setMade(undefined);
  }
  return (
    <section class="card">
      <h2>Invite someone</h2>
      <Form
        submit="Make a link"
        onSubmit={async ({ text }) => {
          const body = { role: text("role") as Role };
          setMade(await call(api.POST("/api/projects/{project_id}/invitations/", { ...here, body })));
          unused.reload();
        }}
      >
        <Field label="Role" hint="Annotators label. Researchers see results and export. Admins do both, and manage.">
          <select name="role">{roleOptions()}</select>
        </Field>
      </Form>
      {made && <Secret label="Link for one person" value={made.link} />}
      <Problem message={unused.error} retry={unused.reload} />
      <ul class="stack">
        {unused.data?.map(({ id, role, expires_at }) => (
          <li key={id} class="row spread">
            <small>
              Unused {role} link, until {when(expires_at)}
            </small>
            <ActionButton onClick={() => withdraw(id)}>Withdraw</ActionButton>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function People(props: TabProps): VNode {
  return (
    <div class="columns uneven">
      <Members {...props} />
      <Invitations {...props} />
    </div>
  );
}
