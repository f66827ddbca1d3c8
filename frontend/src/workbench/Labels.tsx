import type { VNode } from "preact";
import type { Label, Project } from "../api/types";
import { isJudging } from "../judging/kinds";
import { Key } from "../ui/keys";

interface Props {
  labels: Label[];
  project: Project;
  chosen: number | null | undefined;
  disabled: boolean;
  onChoose: (label: Label) => void;
}

const HEADINGS: Partial<Record<Project["kind"], string[]>> = {
  relevance: ["Relevant", "Not relevant"],
  preference: ["", "The better one"],
};

export function Labels({ labels, project, chosen, disabled, onChoose }: Props): VNode {
  const [positive, other] = HEADINGS[project.kind] ?? [`Counts as ${project.target}`, "Other pages"];
  const groups = [
    { name: positive, members: labels.filter((label) => label.positive), style: "positive" },
    { name: other, members: labels.filter((label) => !label.positive), style: "" },
  ];
  return (
    <div class="labels">
      {groups.map(
        ({ name, members, style }) =>
          members.length > 0 && (
            <section key={name} class={style}>
              <h2>{name}</h2>
              {members.map((label) => (
                <button
                  key={label.id}
                  class="keyed"
                  title={label.description}
                  aria-keyshortcuts={label.key}
                  aria-current={label.id === chosen}
                  disabled={disabled}
                  onClick={() => onChoose(label)}
                >
                  <Key name={label.key} />{" "}
                  <span>
                    {label.name}
                    {isJudging(project) && <small class="below">{label.description}</small>}
                  </span>
                </button>
              ))}
            </section>
          ),
      )}
    </div>
  );
}
