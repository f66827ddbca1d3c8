import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Member, Project } from "../api/types";
import { count, plural } from "../format";
import { kindOf } from "../kinds/registry";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/forms";
import { Loaded } from "../ui/states";

const ROUTE = "/api/projects/{project_id}/members/{member_id}/set-aside/";

interface Props {
  project: Project;
  member: Member;
}

type DialogProps = Props & { onClose: () => void };

const paramsOf = ({ project, member }: Props) => ({ path: { project_id: project.id, member_id: member.id } });

function SetAsideDialog(props: DialogProps): VNode {
  const { project, member, onClose } = props;
  const params = paramsOf(props);
  const effects = useQuery({ ...apiQuery(ROUTE, { params }), gcTime: 0 });
  const { noun } = kindOf(project).items;
  async function setAside(): Promise<void> {
    await call(api.POST(ROUTE, { params })).finally(refresh);
    onClose();
  }
  return (
    <Dialog title={`Set aside the work of ${member.name}?`} onClose={onClose}>
      <Loaded from={effects}>
        {({ answers, decided, known, assigned }) => (
          <Form submit="Set it aside" onSubmit={setAside} onCancel={onClose}>
            <p>
              Their {plural(answers, "answer")} will be left out of the gold standard, agreement, training, estimates,
              exports and new releases. Others will be offered those {noun}s, and they themselves will get no more.
            </p>
            {decided > 0 && (
              <p class="notice warning">
                The gold of {plural(decided, noun)} rests on their work. It will be stale until it is decided again.
                {known > 0 && ` Until then, practice loses ${count(known)} of its known answers.`}
              </p>
            )}
            {assigned > 0 && (
              <p class="notice">
                They have {plural(assigned, noun)} left to do in batches, which you can reassign under Batches.
              </p>
            )}
            <p class="muted">Nothing is deleted, and earlier releases do not change. You can bring the work back.</p>
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}

function BringBackDialog(props: DialogProps): VNode {
  const { member, onClose } = props;
  async function bringBack(): Promise<void> {
    await call(api.DELETE(ROUTE, { params: paramsOf(props) })).finally(refresh);
    onClose();
  }
  return (
    <Dialog title={`Bring back the work of ${member.name}?`} onClose={onClose}>
      <Form submit="Bring it back" onSubmit={bringBack} onCancel={onClose}>
        <p>
          It will count again, beside any answers that others have given meanwhile. Gold that was decided without their
          answer will be stale until it is decided again.
        </p>
      </Form>
    </Dialog>
  );
}

/** The button that sets a member’s work aside, or brings it back. */
export function SetAside(props: Props): VNode | null {
  const { set_aside, labelled, skipped, decided } = props.member;
  const [asking, setAsking] = useState<"set aside" | "bring back">();
  if (!set_aside && labelled + skipped + decided === 0) return null;
  const onClose = (): void => setAsking(undefined);
  return (
    <>
      <button class="link" onClick={() => setAsking(set_aside ? "bring back" : "set aside")}>
        {set_aside ? "Bring back" : "Set work aside"}
      </button>
      {asking === "set aside" && <SetAsideDialog {...props} onClose={onClose} />}
      {asking === "bring back" && <BringBackDialog {...props} onClose={onClose} />}
    </>
  );
}
