import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Project, Schemas, Suggester, SuggesterSource } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { AddSuggester } from "./AddSuggester";
import { LabelMap } from "./LabelMap";
import { ReadPages } from "./ReadPages";
import type { SuggesterDialogProps } from "./requests";
import { formOf } from "./sources";
import { SuggesterForm } from "./SuggesterForm";
import { type SuggesterDialog, SuggesterRow } from "./SuggesterRow";
import { withheldNote } from "./wording";

interface Props {
  project: Project;
  listed: Schemas["Suggesters"];
  builtIn: ComponentChildren;
}

function OpenDialog(props: SuggesterDialogProps & { dialog: SuggesterDialog; source: SuggesterSource }): VNode {
  const { project, suggester, source, dialog, onClose } = props;
  const Reading = formOf(suggester.source).Agreement ?? ReadPages;
  if (dialog === "reading") return <Reading project={project} suggester={suggester} onClose={onClose} />;
  if (dialog === "labels") return <LabelMap project={project} suggester={suggester} onClose={onClose} />;
  return (
    <Dialog title={`Edit ${suggester.name}`} onClose={onClose}>
      <SuggesterForm project={project} source={source} suggester={suggester} onSaved={onClose} onCancel={onClose} />
    </Dialog>
  );
}

export function SourceList({ project, listed: { suggesters, sources, plan, held_pages }, builtIn }: Props): VNode {
  const [adding, setAdding] = useState(false);
  const [open, setOpen] = useState<{ id: number; dialog: SuggesterDialog }>();
  const opened = suggesters.find(({ id }) => id === open?.id);
  const withheld = (suggesters.length > 0 || Boolean(builtIn)) && withheldNote(held_pages);
  const order = suggesters.map(({ id }) => id);
  const sourceOf = (suggester: Suggester): SuggesterSource =>
    sources.find(({ source }) => source === suggester.source)!;
  function onAdded({ id, source }: Suggester): void {
    setAdding(false);
    if (formOf(source).Agreement) setOpen({ id, dialog: "reading" });
  }
  return (
    <section class="card" aria-label="Sources">
      <div class="heading">
        <h2>Sources</h2>
        {project.my_role === "admin" && (
          <button class="primary" onClick={() => setAdding(true)}>
            Add a source
          </button>
        )}
      </div>
      <p class="muted">
        {suggesters.length || builtIn
          ? "Where two sources differ, annotators see the one that is higher in this list."
          : "There are none yet. A word list, a file of predictions or a model can suggest answers to annotators."}{" "}
        A suggestion counts only once a person accepts it.
      </p>
      {!plan.suggest && <p class="notice warning">Suggestions are turned off, so annotators see none of these.</p>}
      {plan.suggest && withheld && <p class="notice">{withheld}</p>}
      <ol class="source-list">
        {builtIn}
        {suggesters.map((suggester) => (
          <SuggesterRow
            key={suggester.id}
            project={project}
            suggester={suggester}
            title={sourceOf(suggester).title}
            order={order}
            onOpen={(dialog) => setOpen({ id: suggester.id, dialog })}
          />
        ))}
      </ol>
      {adding && (
        <AddSuggester project={project} sources={sources} onAdded={onAdded} onClose={() => setAdding(false)} />
      )}
      {open && opened && (
        <OpenDialog
          project={project}
          suggester={opened}
          source={sourceOf(opened)}
          dialog={open.dialog}
          onClose={() => setOpen(undefined)}
        />
      )}
    </section>
  );
}
