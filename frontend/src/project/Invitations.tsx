import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Project, Role, Schemas } from "../api/types";
import { when } from "../format";
import { ActionButton, Field, Form, Secret } from "../ui/forms";
import { QueryProblem } from "../ui/states";
import { aboutRole, roleOptions } from "./RoleChoice";

export function Invitations({ project }: { project: Project }): VNode {
  const unused = useQuery(apiQuery("/api/projects/{project_id}/invitations/", inProject(project.id)));
  const [role, setRole] = useState<Role>("annotator");
  const [made, setMade] = useState<Schemas["InvitationLink"]>();
  async function make(): Promise<void> {
    const request = { ...inProject(project.id), body: { role } };
    setMade(await call(api.POST("/api/projects/{project_id}/invitations/", request)));
    refresh();
  }
  async function withdraw(invitation_id: number): Promise<void> {
    const params = { path: { project_id: project.id, invitation_id } };
    await call(api.DELETE("/api/projects/{project_id}/invitations/{invitation_id}/", { params })).finally(refresh);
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
      <QueryProblem of={unused} />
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
