import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import type { Guidelines, Project, Rule } from "../api/types";
import { Field, Form } from "../ui/forms";
import { Prose } from "../ui/Prose";
import { Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { type About, aboutOf, type Subject, subjectKey, subjectsOf } from "./subjects";

type DraftRule = About & Pick<Rule, "kind" | "text" | "examples"> & { number: number | null };

export interface Draft {
  base_version: number;
  text: string;
  rules: DraftRule[];
  note?: string;
}

export const draftOf = ({ text, rules }: Guidelines, base_version: number): Draft => ({
  base_version,
  text,
  rules: rules.map(({ number, kind, text, examples, ...rest }) => ({ number, kind, text, examples, ...aboutOf(rest) })),
});

function Preview({ project, text }: { project: number; text: string }): VNode {
  const request = { ...inProject(project), body: { text } };
  const found = useQuery({
    queryKey: ["guidelines preview", request],
    queryFn: () => call(api.POST("/api/projects/{project_id}/guidelines/preview/", request)),
  });
  return <Loaded from={found}>{({ html }) => <Prose html={html} />}</Loaded>;
}

interface RowProps {
  rule: DraftRule;
  /** Its place, from 1, among the rules that have no number yet. The server's refusals name it by this. */
  place: number;
  subjects: Subject[];
  onChange: (rule?: DraftRule) => void;
}

function RuleRow(props: RowProps): VNode {
  const { rule, place } = props;
  const subjects = props.subjects.filter(({ offered, key }) => offered || key === subjectKey(rule));
  const change = (changes: Partial<DraftRule>): void => props.onChange({ ...rule, ...changes });
  return (
    <li class="rule-row" aria-label={rule.number ? `Rule ${rule.number}` : `New rule ${place}`}>
      <b class="rule-number">{rule.number ?? `new ${place}`}</b>
      <div class="stack">
        <select
          aria-label="Label"
          value={subjectKey(rule)}
          onChange={(event) => change(subjects[event.currentTarget.selectedIndex]!.about)}
        >
          {subjects.map(({ key, name }) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </select>
        <Switch
          name="Kind"
          options={[
            ["include", "Include"],
            ["ignore", "Ignore"],
          ]}
          value={rule.kind}
          onChange={(kind) => change({ kind })}
        />
      </div>
      <textarea
        aria-label="Rule"
        placeholder="The rule. A line that begins with - is an item of a list."
        required
        maxLength={2000}
        dir="auto"
        value={rule.text}
        onInput={(event) => change({ text: event.currentTarget.value })}
      />
      <textarea
        aria-label="Examples"
        placeholder="Examples, one on each line. **Stars** make words bold."
        dir="auto"
        value={rule.examples.join("\n")}
        onInput={(event) => change({ examples: event.currentTarget.value.split("\n") })}
      />
      <button type="button" class="link" onClick={() => props.onChange()}>
        Drop
      </button>
    </li>
  );
}

interface Props {
  project: Project;
  draft: Draft;
  setDraft: (draft: Draft | undefined) => void;
  onPublished: () => void;
}

export function GuidelinesEditor({ project, draft, setDraft, onPublished }: Props): VNode {
  const [view, setView] = useState<"write" | "preview">("write");
  const setRules = (rules: DraftRule[]): void => setDraft({ ...draft, rules });
  const last = draft.rules.at(-1);
  const blank: DraftRule = {
    ...aboutOf(last ?? {}),
    number: null,
    kind: last?.kind ?? "include",
    text: "",
    examples: [],
  };
  const unnumbered = draft.rules.filter((rule) => !rule.number);
  async function publish(): Promise<void> {
    const rules = draft.rules.map((rule) => ({ ...rule, examples: rule.examples.filter((each) => each.trim()) }));
    const body = { ...draft, rules };
    await call(api.POST("/api/projects/{project_id}/guidelines/", { ...inProject(project.id), body }));
    setDraft(undefined);
    onPublished();
  }
  return (
    <section class="card">
      {project.guidelines_version > draft.base_version && (
        <p class="notice warning">
          <span>
            Version {project.guidelines_version} was published after you began. Your draft does not have its changes.
          </span>
          <button onClick={() => setDraft({ ...draft, base_version: project.guidelines_version })}>
            Go on with mine
          </button>
        </p>
      )}
      <Form
        submit={`Publish version ${draft.base_version + 1}`}
        onSubmit={publish}
        onCancel={() => confirm("Throw this draft away?") && setDraft(undefined)}
      >
        <div class="row spread">
          <h2>
            Introduction <small>You can use Markdown. Your draft is kept in this browser.</small>
          </h2>
          <Switch
            name="View"
            options={[
              ["write", "Write"],
              ["preview", "Preview"],
            ]}
            value={view}
            onChange={setView}
          />
        </div>
        {view === "write" ? (
          <textarea
            aria-label="Introduction"
            rows={9}
            dir="auto"
            value={draft.text}
            onInput={(event) => setDraft({ ...draft, text: event.currentTarget.value })}
          />
        ) : (
          <Preview project={project.id} text={draft.text} />
        )}
        <h2>
          Rules <small>Each keeps its number for good, so that decisions can cite it.</small>
        </h2>
        <ul class="stack wide">
          {draft.rules.map((rule, index) => (
            <RuleRow
              key={index}
              rule={rule}
              place={unnumbered.indexOf(rule) + 1}
              subjects={subjectsOf(project)}
              onChange={(changed) => setRules(draft.rules.toSpliced(index, 1, ...(changed ? [changed] : [])))}
            />
          ))}
        </ul>
        <div>
          <button type="button" onClick={() => setRules([...draft.rules, blank])}>
            Add a rule
          </button>
        </div>
        {draft.base_version > 0 && (
          <Field label="Why it changed" hint="Annotators see this, with the changes, when they next label.">
            <input
              maxLength={500}
              autocomplete="off"
              value={draft.note ?? ""}
              onInput={(event) => setDraft({ ...draft, note: event.currentTarget.value })}
            />
          </Field>
        )}
      </Form>
    </section>
  );
}
