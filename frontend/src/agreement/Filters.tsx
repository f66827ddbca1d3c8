import type { VNode } from "preact";
import type { AgreementReport, Project } from "../api/types";
import { Choice } from "../ui/forms";

/** Whose answers and which labels to compare. An empty list leaves the choice to the server. */
export interface Question {
  people: string[];
  labels: string[];
  merge: boolean;
}

function Chips(props: {
  name: string;
  all: string[];
  chosen: string[];
  fewest: number;
  onChange: (chosen: string[]) => void;
}): VNode {
  const { all, chosen } = props;
  return (
    <div class="row chips" role="group" aria-label={props.name}>
      <b>{props.name}</b>
      {all.map((each) => {
        const on = chosen.includes(each);
        const toggled = all.filter((other) => (other === each ? !on : chosen.includes(other)));
        return (
          <button
            key={each}
            aria-pressed={on}
            aria-disabled={toggled.length < props.fewest}
            onClick={() => toggled.length >= props.fewest && props.onChange(toggled)}
          >
            {each}
          </button>
        );
      })}
    </div>
  );
}

export function Filters(props: {
  project: Project;
  report: AgreementReport;
  question: Question;
  onChange: (question: Question) => void;
}): VNode {
  const { project, report, question } = props;
  const change = (changes: Partial<Question>): void => props.onChange({ ...question, ...changes });
  const labels = project.labels.filter((label) => !label.merged_into).map(({ name }) => name);
  return (
    <div class="stack">
      {report.everyone.length > 2 && (
        <Chips
          name="People"
          all={report.everyone}
          chosen={question.people.length ? question.people : report.everyone}
          fewest={2}
          onChange={(people) => change({ people })}
        />
      )}
      {report.span_labels.length > 0 && labels.length > 1 && (
        <div class="row spread">
          <Chips
            name="Labels"
            all={labels}
            chosen={question.labels.length ? question.labels : report.span_labels}
            fewest={1}
            onChange={(chosen) => change({ labels: chosen })}
          />
          <Choice checked={question.merge} onChange={(event) => change({ merge: event.currentTarget.checked })}>
            Treat them as one <small>and keep the outermost spans</small>
          </Choice>
        </div>
      )}
    </div>
  );
}
