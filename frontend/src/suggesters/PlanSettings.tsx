import { useMutation } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { messageOf } from "../api/errors";
import type { Project, Schemas } from "../api/types";
import { Choice } from "../ui/forms";
import { Problem } from "../ui/states";
import { changePlan } from "./requests";

type Changes = Schemas["PatchedSuggestionPlanChangesRequest"];

/** Each box is saved as it is ticked, so a second tab cannot put back the others. */
export function PlanSettings({ project, plan }: { project: Project; plan: Schemas["SuggestionPlanInfo"] }): VNode {
  const saving = useMutation({ mutationFn: (changes: Changes) => changePlan(project, changes) });
  const shown = { ...plan, ...(saving.isPending && saving.variables) };
  const box = (name: keyof Changes, label: string, hint: string): VNode => (
    <Choice checked={shown[name]} onChange={(event) => saving.mutate({ [name]: event.currentTarget.checked })}>
      {label} <small class="below">{hint}</small>
    </Choice>
  );
  return (
    <section class="card" aria-label="Which pages get suggestions">
      <h2>Which pages get suggestions</h2>
      <fieldset class="stack" disabled={project.my_role !== "admin"}>
        {box("suggest", "Show suggestions to annotators", "Practice pages never get any.")}
        <fieldset class="stack further-pages" disabled={!shown.suggest}>
          {box(
            "suggest_on_overlap",
            "On overlapped pages too",
            "These go to two people, who agree more if they see the same suggestions.",
          )}
          {plan.estimates_from_random_sample &&
            box(
              "suggest_on_random_sample",
              "On pages drawn at random too",
              "Estimates take these pages’ labels for the truth, so suggestions would pull them towards a machine’s errors.",
            )}
        </fieldset>
      </fieldset>
      <Problem message={messageOf(saving.error)} />
    </section>
  );
}
