import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Project, Suggester, SuggesterSource } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { formOf } from "./sources";
import { SuggesterForm } from "./SuggesterForm";

interface Props {
  project: Project;
  sources: SuggesterSource[];
  onAdded: (suggester: Suggester) => void;
  onClose: () => void;
}

function SourceChoice({ source, onChoose }: { source: SuggesterSource; onChoose: () => void }): VNode {
  const words = (
    <>
      <b>{source.title}</b> <small>{formOf(source.source).about}</small>
    </>
  );
  if (!source.why_not_offered) return <button onClick={onChoose}>{words}</button>;
  return (
    <div>
      {words} <small class="why-not">{source.why_not_offered} Ask whoever hosts the site.</small>
    </div>
  );
}

export function AddSuggester({ project, sources, onAdded, onClose }: Props): VNode {
  const [chosen, setChosen] = useState<SuggesterSource>();
  if (chosen) {
    return (
      <Dialog key={chosen.source} title={`Add: ${chosen.title}`} onClose={onClose}>
        <SuggesterForm project={project} source={chosen} onSaved={onAdded} onCancel={() => setChosen(undefined)} />
      </Dialog>
    );
  }
  const offeredFirst = sources.toSorted(
    (a, b) => Number(Boolean(a.why_not_offered)) - Number(Boolean(b.why_not_offered)),
  );
  return (
    <Dialog key="" title="Add a source" onClose={onClose}>
      <ul class="source-choices">
        {offeredFirst.map((source) => (
          <li key={source.source}>
            <SourceChoice source={source} onChoose={() => setChosen(source)} />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
