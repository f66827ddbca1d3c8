import type { VNode } from "preact";
import { api, call, inProject } from "../../../api/client";
import { refreshProject } from "../../../api/queries";
import type { Schemas } from "../../../api/types";
import { Dialog } from "../../../ui/Dialog";
import { Form, type FormValues } from "../../../ui/forms";
import { DefinitionFields } from "./Definitions";
import { changedFields, relationLabelRequests } from "./requests";

interface Props {
  project: number;
  /** Undefined for a new one. */
  label: Schemas["RelationLabelInfo"] | undefined;
  onClose: () => void;
}

export function RelationLabelDialog({ project, label, onClose }: Props): VNode {
  async function save({ text }: FormValues): Promise<void> {
    const body = { name: text("name"), description: text("description") };
    if (label) await relationLabelRequests(project, label.id).change(changedFields(label, body));
    else await call(api.POST("/api/projects/{project_id}/relation-labels/", { ...inProject(project), body }));
    refreshProject();
    onClose();
  }
  return (
    <Dialog title={label ? `Edit ${label.name}` : "Add a relation label"} onClose={onClose}>
      <Form submit={label ? "Save" : "Add"} onSubmit={save}>
        <DefinitionFields of={label} hint="It reads from the first span to the second, as in Helen, child of, Leda." />
      </Form>
    </Dialog>
  );
}
