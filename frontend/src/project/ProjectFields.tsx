import type { ComponentChildren, VNode } from "preact";
import type { Project } from "../api/types";
import type { TaskKind } from "../kinds/taskKind";
import { Field, type FormValues } from "../ui/forms";

export type Details = Pick<Project, "name" | "instructions" | "target" | "overlap_share" | "collections">;

export function detailsFrom({ text, number, numbers }: FormValues): Omit<Details, "target"> & { target?: string } {
  return {
    name: text("name"),
    instructions: text("instructions"),
    target: text("target") || undefined,
    collections: numbers("collections"),
    overlap_share: number("overlap") / 100,
  };
}

interface Props {
  details: Omit<Details, "collections">;
  kind: TaskKind;
  /** The fields that come after the name. */
  children: ComponentChildren;
}

/** The fields that New project and Settings have in common. */
export function ProjectFields({ details, kind, children }: Props): VNode {
  const hasTarget = kind.labels.options.includes("positive");
  return (
    <>
      <Field label="Name">
        <input name="name" required maxLength={120} defaultValue={details.name} autocomplete="off" />
      </Field>
      {children}
      <div class="columns">
        {hasTarget && (
          <Field label="Looking for" hint="One word for the pages that you want to find.">
            <input name="target" required maxLength={40} defaultValue={details.target} />
          </Field>
        )}
        <Field label="Pages for two annotators, %" hint="Neither sees the other’s answer.">
          <input
            key={details.overlap_share}
            name="overlap"
            type="number"
            required
            min={0}
            max={100}
            step="any"
            defaultValue={+(details.overlap_share * 100).toFixed(2)}
          />
        </Field>
      </div>
      <Field label="Instructions for annotators">
        <textarea name="instructions" rows={3} maxLength={5000} defaultValue={details.instructions} />
      </Field>
    </>
  );
}
