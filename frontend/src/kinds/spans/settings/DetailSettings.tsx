import { useMutation } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../../../api/client";
import { messageOf } from "../../../api/errors";
import { refreshProject } from "../../../api/queries";
import type { Schemas } from "../../../api/types";
import { siteUrl } from "../../../paths";
import type { TabProps } from "../../../project/tabs";
import { Choice } from "../../../ui/forms";
import { Problem } from "../../../ui/states";
import { AttributeDialog, TYPE_NAMES } from "./AttributeDialog";
import { Definitions } from "./Definitions";
import { RelationLabelDialog } from "./RelationLabelDialog";
import { attributeRequests, relationLabelRequests } from "./requests";

function LinkSwitch({ project }: TabProps): VNode {
  const action = useMutation({
    mutationFn: (links_spans: boolean) =>
      call(api.PATCH("/api/projects/{project_id}/", { ...inProject(project.id), body: { links_spans } })),
    onSuccess: refreshProject,
  });
  return (
    <>
      <Choice
        checked={action.isPending ? undefined : project.links_spans}
        onChange={(event) => action.mutate(event.currentTarget.checked)}
      >
        Annotators link spans to entities{" "}
        <small class="below">
          So “Lizzy” and “Miss Bennet” can name one person. If you turn this off, the links already made are kept.
        </small>
      </Choice>
      <p>
        <a href={siteUrl(`projects/${project.id}/entities`)}>Open the list of entities</a>, to add some or import a
        list.
      </p>
      <Problem message={messageOf(action.error)} />
    </>
  );
}

const valuesOf = ({ type, choices }: Schemas["AttributeInfo"]): string =>
  type === "choice" ? choices.join(" · ") : TYPE_NAMES[type];

/** What a span may have besides its label. */
export function DetailSettings({ project }: TabProps): VNode {
  const [attribute, editAttribute] = useState<Schemas["AttributeInfo"] | "new">();
  const [label, editLabel] = useState<Schemas["RelationLabelInfo"] | "new">();
  return (
    <section class="card detail-settings">
      <h2>Links, attributes and relations</h2>
      <LinkSwitch project={project} />
      <Definitions
        title="Attributes"
        noun="attribute"
        addLabel="Add an attribute"
        whenEmpty="An attribute says more about a span, such as whether a name is that of a god, or is called upon."
        rows={project.attributes}
        valuesOf={valuesOf}
        requestsFor={(id) => attributeRequests(project.id, id)}
        onEdit={editAttribute}
      />
      <Definitions
        title="Relation labels"
        noun="relation label"
        addLabel="Add a relation label"
        whenEmpty="A relation goes from one span to another on the same page, with a label such as “child of”."
        rows={project.relation_labels}
        requestsFor={(id) => relationLabelRequests(project.id, id)}
        onEdit={editLabel}
      />
      {attribute && (
        <AttributeDialog
          project={project.id}
          attribute={attribute === "new" ? undefined : attribute}
          onClose={() => editAttribute(undefined)}
        />
      )}
      {label && (
        <RelationLabelDialog
          project={project.id}
          label={label === "new" ? undefined : label}
          onClose={() => editLabel(undefined)}
        />
      )}
    </section>
  );
}
