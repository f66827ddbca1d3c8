import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { RuleText } from "../guidelines/Rules";
import { findRules } from "../guidelines/searching";
import { Dialog } from "../ui/Dialog";
import { Choice, Field, Form, type Values } from "../ui/forms";
import type { Hearing } from "./hearing";

/** Rules of the labels in question come first. */
export function CiteDialog(props: {
  hearing: Hearing;
  inQuestion: (number | null)[];
  onCite: (rule: number | null) => void;
}): VNode {
  const { rules, project, setDialog } = props.hearing;
  const [query, setQuery] = useState("");
  const likeliest = rules.toSorted(
    (a, b) => Number(props.inQuestion.includes(b.label)) - Number(props.inQuestion.includes(a.label)),
  );
  const found = findRules(likeliest, project.labels, query);
  function cite(rule: number | null): void {
    props.onCite(rule);
    setDialog(undefined);
  }
  return (
    <Dialog title="Cite a rule" onClose={() => setDialog(undefined)} aside>
      <form
        class="form"
        onSubmit={(event) => {
          event.preventDefault();
          if (found[0]) cite(found[0].number);
        }}
      >
        <input
          aria-label="Find a rule"
          placeholder="Its number, or words from it; Enter takes the first"
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </form>
      <div>
        {found.map((rule) => (
          <button key={rule.number} class="entry" onClick={() => cite(rule.number)}>
            <RuleText rule={rule} labels={project.labels} />
          </button>
        ))}
        {!found.length && (
          <p class="muted">{rules.length ? "No rule has those words." : "The guidelines have no rules yet."}</p>
        )}
        <button class="link" onClick={() => cite(null)}>
          Cite none
        </button>
      </div>
    </Dialog>
  );
}

export function SendBackDialog({ hearing }: { hearing: Hearing }): VNode {
  const { project, matter, setDialog } = hearing;
  async function send({ numbers, text }: Values): Promise<void> {
    if (!numbers("tasks").length) throw new Error("Choose who should look again.");
    const params = { path: { project_id: project.id, item: matter.item } };
    const body = { tasks: numbers("tasks"), comment: text("comment") };
    await call(api.POST("/api/projects/{project_id}/cases/{item}/send-back/", { params, body }));
    hearing.goOn();
  }
  return (
    <Dialog title="Send the page back" onClose={() => setDialog(undefined)}>
      <Form submit="Send it back" onSubmit={send}>
        <fieldset>
          <legend>To</legend>
          {matter.versions.map(({ task, annotator }) => (
            <Choice key={task} name="tasks" value={task} defaultChecked={matter.versions.length === 1}>
              {annotator}
            </Choice>
          ))}
        </fieldset>
        <Field
          label="Comment"
          hint="It is their next page, and is not gold until they answer or you decide it. Agreement keeps the answer that they gave before."
        >
          <textarea name="comment" rows={3} required maxLength={5000} dir="auto" />
        </Field>
      </Form>
    </Dialog>
  );
}
