import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Member, Project, Role } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/forms";

const RIGHTS: Record<Role, string> = {
  annotator: "Annotators label pages, and see only their own answers.",
  researcher: "Researchers see everyone’s answers and can export them all. They do not label.",
  admin: "Admins label, see and export everything, and manage the project and its people.",
};

export const aRole = (role: Role): string => `${role === "researcher" ? "a" : "an"} ${role}`;

export const roleOptions = (): VNode[] => Object.keys(RIGHTS).map((role) => <option key={role}>{role}</option>);

/** Says what people in a role can do, and what is hidden from them. */
export function aboutRole(role: Role, project: Project): string {
  const hidden = role === "annotator" && project.hidden_from_annotators;
  return hidden
    ? `${RIGHTS[role]} ${hidden} This applies even if they are researchers in another project.`
    : RIGHTS[role];
}

interface Props {
  member: Member;
  project: Project;
  save: (role: Role) => Promise<unknown>;
}

/** A new role must be confirmed, because a stray arrow key is enough to change the selection. */
export function RoleChoice({ member, project, save }: Props): VNode {
  const [chosen, setChosen] = useState<Role>();
  const [confirming, setConfirming] = useState(false);
  function close(): void {
    setConfirming(false);
    setChosen(undefined);
  }
  const role = chosen ?? member.role;
  return (
    <div class="row">
      <select
        aria-label={`Role of ${member.name}`}
        value={role}
        disabled={!member.active || member.site_admin}
        onChange={(event) => setChosen(event.currentTarget.value as Role)}
      >
        {roleOptions()}
      </select>
      {role !== member.role && (
        <button class="primary" onClick={() => setConfirming(true)}>
          Change role…
        </button>
      )}
      {confirming && (
        <Dialog title={`Make ${member.name} ${aRole(role)}?`} onClose={close}>
          <p>{aboutRole(role, project)}</p>
          {member.role === "admin" && <p>The unused links that they made will stop working.</p>}
          <Form submit={`Make ${aRole(role)}`} onSubmit={() => save(role).then(close)} onCancel={close} />
        </Dialog>
      )}
    </div>
  );
}
