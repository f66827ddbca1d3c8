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
import { CohortLinks } from "./CohortLinks";
import { Invitations } from "./Invitations";
import { RoleChoice } from "./RoleChoice";
import { SetAside } from "./SetAside";
import type { TabProps } from "./tabs";
import { Workers } from "./Workers";

function statusOf(member: Member): string {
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
  const [authorLink, setAuthorLink] = useState<{ name: string; link: string }>();
  async function invite({ id, role, name }: Member): Promise<void> {
    const request = { ...inProject(project.id), body: { role, author: id } };
    const { link } = await call(api.POST("/api/projects/{project_id}/invitations/", request));
    setAuthorLink({ name, link });
    refresh();
  }
  async function withdrawAnswers({ id, name, labelled, skipped }: Member): Promise<void> {
    const question = `Withdraw the ${plural(labelled + skipped, "answer")} imported as the work of ${name}?`;
    const effects = "They will no longer count, except in releases already made. You can undo this under Activity.";
    if (!confirm(`${question} ${effects}`)) return;
    const params = { path: { project_id: project.id, member_id: id } };
    await call(api.DELETE("/api/projects/{project_id}/members/{member_id}/answers/", { params })).finally(refresh);
  }
  function toggle(member: Member): void {
    const question = `Remove ${member.name} from the project? Their unfinished pages go to others, and any links that they made stop working.`;
    if (!member.active || confirm(question)) action.mutate(() => change(member, { active: !member.active }));
  }
  function removalButton(member: Member): VNode | null {
    if (member.imported) {
      if (!member.active && member.labelled + member.skipped === 0) return null;
      return (
        <button class="link" disabled={action.isPending} onClick={() => action.mutate(() => withdrawAnswers(member))}>
          Withdraw answers
        </button>
      );
    }
    if (member.site_admin) return null;
    return (
      <button class="link" disabled={action.isPending} onClick={() => toggle(member)}>
        {member.active ? "Remove" : "Restore"}
      </button>
    );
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
                    {member.name} {statusOf(member) && <span class="tag">{statusOf(member)}</span>}{" "}
                    {member.set_aside && <span class="tag queued">set aside</span>}{" "}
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
                  <td>
                    <div class="member-actions">
                      <SetAside project={project} member={member} />
                      {removalButton(member)}
                    </div>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
      {authorLink && <Secret label={`Link for whoever did the work of ${authorLink.name}`} value={authorLink.link} />}
      <small>
        Someone who is removed loses access. Their work stays, and counts unless you set it aside. Site admins are
        admins of every project, whether or not they are listed here.
      </small>
    </section>
  );
}

export function People({ project }: TabProps): VNode {
  return (
    <div class="columns uneven">
      <div class="stack wide">
        <Members project={project} />
        <Workers project={project} />
      </div>
      <div class="stack wide">
        <Invitations project={project} />
        <CohortLinks project={project} />
      </div>
    </div>
  );
}
