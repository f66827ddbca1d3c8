import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Member } from "../api/types";
import { Choice } from "../ui/forms";
import { Loaded } from "../ui/states";

/** Checkboxes named `people`, for those who can label. */
export function PeopleChoice(props: { project: number; legend: string; chosen: (member: Member) => boolean }): VNode {
  const members = useQuery(apiQuery("/api/projects/{project_id}/members/", inProject(props.project)));
  return (
    <fieldset>
      <legend>{props.legend}</legend>
      <div class="row choices">
        <Loaded from={members}>
          {(all) =>
            all
              .filter((member) => member.active && member.can_sign_in && member.role !== "researcher")
              .map((member) => (
                <Choice key={member.id} name="people" value={member.id} defaultChecked={props.chosen(member)}>
                  {member.username}
                </Choice>
              ))
          }
        </Loaded>
      </div>
    </fieldset>
  );
}
