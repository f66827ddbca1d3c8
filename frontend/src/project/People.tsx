import { useMutation, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { messageOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Member, Role } from "../api/types";
import { count, plural } from "../format";
import { Secret } from "../ui/forms";
import { Loaded, Problem } from "../ui/states";
import { Invitations } from "./Invitations";
import { RoleChoice } from "./RoleChoice";
import type { TabProps } from "./tabs";

function standingOf(member: Member): string {
  if (!member.active) return "removed";
  if (member.imported) return "imported";
  if (!member.can_sign_in) return "disabled";
  return member.site_admin ? "site admin" : "";
}

function Members({ project }: TabProps): VNode {
  const members = useQuery(apiQuery("/api/projects/{project_id}/members/", inProject(project.id)));
  const action = useMutation({ mutationFn: (work: () => Promise<void>) => work() });
  async function change(member: Member, body: { role?: Role; active?: boolean }): Promise<void> {
    const params = { path: { project_id: project.id, member_id: member.id } };
    await call(api.PATCH("/api/projects/{project_id}/members/{member_id}/", { params, body })).finally(refresh);
  }
  const [claim, setClaim] = useState<{ name: string; link: string }>();
  async function invite({ id, role, name }: Member): Promise<void> {
    const request = { ...inProject(project.id), body: { role, author: id } };
    setClaim({ name, link: (await call(api.POST("/api/projects/{project_id}/invitations/", request))).link });
    refresh();
  }
  async function withdrawAnswers({ id, name, labelled, skipped }: Member): Promise<void> {
    const question = `Withdraw the ${plural(labelled + skipped, "answer")} imported as the work of ${name}?`;
    if (
      !confirm(
        `${question} They stop counting everywhere but in releases already made. You can undo this under Activity.`,
      )
    )
      return;
    const params = { path: { project_id: project.id, member_id: id } };
    await call(api.DELETE("/api/projects/{project_id}/members/{member_id}/answers/", { params })).finally(refresh);
  }
  function toggle(member: Member): void {
    const question = `Remove ${member.name} from the project? The pages that they hold are freed, and any links that they made stop working.`;
    if (!member.active || confirm(question)) action.mutate(() => change(member, { active: !member.active }));
  }
  return (
    <section class="card members">
      <h2>Members</h2>
      <Problem message={messageOf(action.error)} />
      <Loaded from={members}>
        {(all) => (
          <table>
            <thead>
              <tr>
                <th>Name</th>
                <th>Role</th>
                <th class="number count">Labelled</th>
                <th class="number count">Skipped</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {all.map((member) => (
                <tr key={member.id}>
                  <th scope="row">
                    {member.name} {standingOf(member) && <span class="tag">{standingOf(member)}</span>}{" "}
                    {member.active && member.imported && (
                      <button class="link" onClick={() => action.mutate(() => invite(member))}>
                        Invite
                      </button>
                    )}
                    <small class="counts">
                      {count(member.labelled)} labelled, {count(member.skipped)} skipped
                    </small>
                  </th>
                  <td>
                    <RoleChoice member={member} project={project} save={(role) => change(member, { role })} />
                  </td>
                  <td class="number count">{count(member.labelled)}</td>
                  <td class="number count">{count(member.skipped)}</td>
                  <td class="number">
                    {!member.imported
                      ? !member.site_admin && (
                          <button class="link" disabled={action.isPending} onClick={() => toggle(member)}>
                            {member.active ? "Remove" : "Restore"}
                          </button>
                        )
                      : (member.active || member.labelled + member.skipped > 0) && (
                          <button
                            class="link"
                            disabled={action.isPending}
                            onClick={() => action.mutate(() => withdrawAnswers(member))}
                          >
                            Withdraw answers
                          </button>
                        )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
      {claim && <Secret label={`Link for whoever did the work of ${claim.name}`} value={claim.link} />}
      <small>
        Someone who is removed loses access. Their work stays, and still counts. Site admins are admins of every
        project, whether or not they are listed here.
      </small>
    </section>
  );
}

export function People({ project }: TabProps): VNode {
  return (
    <div class="columns uneven">
      <Members project={project} />
      <Invitations project={project} />
    </div>
  );
}
