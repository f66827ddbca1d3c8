import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../../../ui/Dialog";
import { Form } from "../../../ui/forms";
import { EntityChoice } from "./EntityChoice";
import { type Entity, mergeEntity, type Outcome } from "./requests";

export interface EntityDialogProps {
  project: number;
  entity: Entity;
  blind: boolean;
  onDone: (outcome: Outcome) => void;
  onClose: () => void;
}

export function MergeDialog({ project, entity, blind, onDone, onClose }: EntityDialogProps): VNode {
  const [into, setInto] = useState<Entity>();
  async function merge(): Promise<void> {
    if (!into) throw new Error("Choose the entity to merge it into.");
    onDone(await mergeEntity(project, entity, into));
  }
  return (
    <Dialog title={`Merge ${entity.name} into another`} onClose={onClose}>
      <Form submit={into ? `Merge into ${into.name}` : "Merge"} onSubmit={merge} onCancel={onClose}>
        <EntityChoice
          project={project}
          blind={blind}
          words={entity.name}
          except={entity}
          chosen={into}
          onChoose={setInto}
        />
        <p class="muted">
          Every answer, gold answer and draft gets the other’s link, and “{entity.name}” becomes an alias.{" "}
          {entity.shared && into && !into.shared && `Every annotator will then be offered ${into.name}. `}
          You can undo this.
        </p>
      </Form>
    </Dialog>
  );
}
