import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { refreshProject } from "../api/queries";
import type { Guidelines } from "../api/types";
import { when } from "../format";
import type { TabProps } from "../project/tabs";
import { Empty, Loaded } from "../ui/states";
import { useStoredState } from "../ui/storedState";
import { type Draft, draftOf, GuidelinesEditor } from "./GuidelinesEditor";
import { GuidelinesReader } from "./GuidelinesReader";
import { useGuidelines } from "./loading";

function Versions({ of, onChoose }: { of: Guidelines; onChoose: (version: number) => void }): VNode {
  return (
    <ul>
      {of.history.toReversed().map(({ version, note, created_at }) => (
        <li key={version}>
          <button class="entry" aria-current={version === of.version} onClick={() => onChoose(version)}>
            <span class="stack">
              <span>
                <b>Version {version}</b> <small>{when(created_at)}</small>
              </span>
              {note && <small dir="auto">{note}</small>}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

function editLabel({ version, history }: Guidelines): string {
  if (!history.length) return "Write the guidelines";
  return version < history.length ? "Edit from this version" : "Edit";
}

export function GuidelinesTab({ project }: TabProps): VNode {
  const [chosen, choose] = useState<number>();
  const { found, since } = useGuidelines(project, chosen);
  const [draft, setDraft] = useStoredState<Draft>(`guidelines/${project.id}`);
  const mayEdit = project.my_role === "admin";
  if (draft && mayEdit) {
    const onPublished = (): void => {
      choose(undefined);
      refreshProject();
    };
    return <GuidelinesEditor project={project} draft={draft} setDraft={setDraft} onPublished={onPublished} />;
  }
  return (
    <Loaded from={found}>
      {(guidelines) => {
        const latest = guidelines.history.length;
        const edit = mayEdit && (
          <button class="primary" onClick={() => setDraft(draftOf(guidelines, latest))}>
            {editLabel(guidelines)}
          </button>
        );
        return latest ? (
          <div class="columns sidebar">
            <section class="card">
              {guidelines.version < latest && (
                <p class="notice warning">An earlier version. Version {latest} is in force.</p>
              )}
              <GuidelinesReader guidelines={guidelines} scheme={project} since={since} />
            </section>
            <section class="card">
              <div class="row spread">
                <h2>Versions</h2>
                {edit}
              </div>
              <Versions of={guidelines} onChoose={choose} />
            </section>
          </div>
        ) : (
          <Empty title="No guidelines yet">
            <p>
              Numbered rules say what each label includes and ignores. Annotators search them as they work, and
              decisions cite them.
            </p>
            <div>{edit}</div>
          </Empty>
        );
      }}
    </Loaded>
  );
}
