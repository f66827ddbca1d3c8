import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import type { Rule } from "../api/types";
import { RuleText } from "../guidelines/Rules";
import { findRules } from "../guidelines/searching";
import { Dialog } from "../ui/Dialog";
import { Choice, Field, Form, type FormValues } from "../ui/forms";
import type { AdjudicationState } from "./useAdjudication";

/** Null if the dispute is not about a span's details. */
function isAboutDetail(rule: Rule, disputeKind: string | undefined): boolean | null {
  if (disputeKind === "link") return rule.linking;
  if (disputeKind === "attribute") return rule.attribute !== null;
  return disputeKind === "relation" ? rule.relation_label !== null : null;
}

/** The rules for what is in dispute come first. */
export function CiteDialog(props: {
  adjudication: AdjudicationState;
  labelsInDispute: (number | null)[];
  disputeKind: string | undefined;
  onCite: (rule: number | null) => void;
}): VNode {
  const { rules, project, setDialog } = props.adjudication;
  const [query, setQuery] = useState("");
  const inDispute = (rule: Rule): boolean =>
    isAboutDetail(rule, props.disputeKind) ?? props.labelsInDispute.includes(rule.label);
  const likeliest = [...rules.filter(inDispute), ...rules.filter((rule) => !inDispute(rule))];
  const found = findRules(likeliest, project, query);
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
          placeholder="Type a number or some words. Enter cites the first match."
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </form>
      <div>
        {found.map((rule) => (
          <button key={rule.number} class="entry" onClick={() => cite(rule.number)}>
            <RuleText rule={rule} scheme={project} />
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

export function SendBackDialog({ adjudication }: { adjudication: AdjudicationState }): VNode {
  const { project, caseInfo, setDialog } = adjudication;
  async function send({ numbers, text }: FormValues): Promise<void> {
    if (!numbers("tasks").length) throw new Error("Choose who should look again.");
    const params = { path: { project_id: project.id, item: caseInfo.item } };
    const body = { tasks: numbers("tasks"), comment: text("comment") };
    await call(api.POST("/api/projects/{project_id}/cases/{item}/send-back/", { params, body }));
    adjudication.goOn();
  }
  return (
    <Dialog title="Send the page back" onClose={() => setDialog(undefined)}>
      <Form submit="Send it back" onSubmit={send}>
        <fieldset>
          <legend>To</legend>
          {caseInfo.versions.map(({ task, annotator }) => (
            <Choice key={task} name="tasks" value={task} defaultChecked={caseInfo.versions.length === 1}>
              {annotator}
            </Choice>
          ))}
        </fieldset>
        <Field
          label="Comment"
          hint="They get this page next. It has no gold until they answer again or you decide it. Agreement still counts their earlier answer."
        >
          <textarea name="comment" rows={3} required maxLength={5000} dir="auto" />
        </Field>
      </Form>
    </Dialog>
  );
}
