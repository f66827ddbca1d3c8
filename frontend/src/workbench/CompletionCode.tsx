import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { Field } from "../ui/forms";
import { Empty, Loaded } from "../ui/states";

const POLL_MS = 4000;

/** A paid worker’s code. Until the server gives it, the children are shown instead. */
export function CompletionCode({ project, children }: { project: number; children: VNode }): VNode {
  const completion = useQuery(
    apiQuery("/api/projects/{project_id}/completion/", {
      ...inProject(project),
      pollMs: ({ code }) => (code ? 0 : POLL_MS),
    }),
  );
  return (
    <Loaded from={completion}>
      {({ code }) =>
        code ? (
          <Empty title="Thank you. You have finished">
            <Field label="Your completion code" hint="Copy it into the site that sent you here, to be paid.">
              <input class="completion-code" readOnly value={code} onFocus={(event) => event.currentTarget.select()} />
            </Field>
          </Empty>
        ) : (
          children
        )
      }
    </Loaded>
  );
}
