import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import type { Resource } from "../api/hooks";
import type { Project, Role, Schemas } from "../api/types";
import { when } from "../format";
import { ActionButton, Field, Form, Secret } from "../ui/forms";
import { Problem } from "../ui/states";
import { aboutRole, roleOptions } from "./RoleChoice";

interface Props {
  project: Project;
  unused: Resource<Schemas["InvitationInfo"][]>;
}

export function Invitations({ project, unused }: Props): VNode {
  const [role, setRole] = useState<Role>("annotator");
  const [made, setMade] = useState<Schemas["InvitationLink"]>();
  async function make(): Promise<void> {
    const request = { ...inProject(project.id), body: { role } };
    setMade(await call(api.POST("/api/projects/{project_id}/invitations/", request)));
    unused.reload();
  }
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
      <Form submit="Make a link" onSubmit={make}>
        <Field label="Role" hint={aboutRole(role, project)}>
          <select name="role" value={role} onChange={(event) => setRole(event.currentTarget.value as Role)}>
            {roleOptions()}
          </select>
        </Field>
      </Form>
      {made && <Secret label="Link for one person" value={made.link} />}
      <Problem message={unused.error} retry={unused.reload} />
      <ul class="stack invitations">
        {unused.data?.map(({ id, role, author, created_by, expires_at }) => (
          <li key={id} class="row spread">
            <small>
              Unused {role} link{author && ` to the work of ${author}`}, made by <bdi>{created_by}</bdi>, until{" "}
              {when(expires_at)}
            </small>
            <ActionButton onClick={() => withdraw(id)}>Withdraw</ActionButton>
          </li>
        ))}
      </ul>
    </section>
  );
}
