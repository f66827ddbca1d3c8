import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../../api/client";
import { apiQuery } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { count, plural } from "../../format";
import { Dialog } from "../../ui/Dialog";
import { Figure } from "../../ui/Figure";
import { ActionButton, Form } from "../../ui/forms";
import { Loaded } from "../../ui/states";
import { Switch } from "../../ui/Switch";
import { change, inSuggester, stopReading, type SuggesterDialogProps } from "../requests";

type Estimate = Schemas["ChatEstimate"];

interface Props extends SuggesterDialogProps {
  estimate: Estimate;
}

const PAGE_COUNTS = [20, 100, 500, 2000];

function Figures({ estimate }: { estimate: Estimate }): VNode {
  const { pages, requests, cached_requests, prompt_tokens, answer_tokens } = estimate;
  return (
    <dl class="figures">
      <Figure
        name="Requests"
        value={count(requests)}
        note={`for ${plural(pages, "page")}${cached_requests ? `; ${count(cached_requests)} more are answered already` : ""}`}
      />
      <Figure name="Tokens sent" value={count(prompt_tokens)} note="an estimate" />
      <Figure name="Tokens in reply" value={count(answer_tokens)} note="an estimate" />
    </dl>
  );
}

/** Only the figures on screen can be agreed to. The server refuses if more is needed by now. */
function Offer({ pages, ...props }: Props & { pages: number }): VNode {
  const { estimate, suggester, onClose } = props;
  const { version, scope, requests, cached_requests, server, model, examples } = estimate;
  async function agree(): Promise<void> {
    const body = { version, scope, pages, requests };
    const route = "/api/projects/{project_id}/suggesters/{suggester_id}/allowance/";
    await change(call(api.POST(route, { ...inSuggester(props), body })));
    onClose();
  }
  if (!requests && !cached_requests) {
    const why = scope === "gold" ? "gold pages, apart from the books of its examples" : "pages to come";
    return <p class="muted">There is nothing to send: the project has no {why}.</p>;
  }
  let when = "They are sent now, and it is then scored.";
  if (scope === "coming") when = "Each is sent as its page is handed out.";
  if (scope === "coming" && !suggester.enabled) when = "None is sent until you show it to annotators.";
  return (
    <Form
      submit={requests ? `Send ${plural(requests, "request")}` : "Use those answers"}
      onSubmit={agree}
      onCancel={onClose}
    >
      <Figures estimate={estimate} />
      {requests > 0 && (
        <p>
          They go to <b>{model}</b> on the server <b>{server}</b>, with the pages’ text, your guidelines and{" "}
          {examples ? plural(examples, "gold example") : "no examples"}. {when}
        </p>
      )}
    </Form>
  );
}

function Warnings(props: Props): VNode {
  const { allowed_requests, outdated } = props.estimate;
  const route = "/api/projects/{project_id}/suggesters/{suggester_id}/prompt/";
  return (
    <>
      {allowed_requests > 0 && (
        <div class="notice good">
          <span>You have agreed to {plural(allowed_requests, "request")} that it has yet to send.</span>
          <ActionButton onClick={() => stopReading(props)}>Stop sending</ActionButton>
        </div>
      )}
      {outdated && (
        <div class="notice warning">
          <span>Your guidelines, labels or examples have changed. With a new prompt, it reads its pages again.</span>
          <ActionButton onClick={() => change(call(api.POST(route, inSuggester(props))))}>
            Renew the prompt
          </ActionButton>
        </div>
      )}
    </>
  );
}

function Background({ estimate: { instructions, example_books, used } }: { estimate: Estimate }): VNode {
  return (
    <>
      <details>
        <summary>The prompt</summary>
        <pre class="prompt" dir="auto" tabIndex={0}>
          {instructions}
        </pre>
        {example_books.length > 0 && <small>Its examples come from: {example_books.join(", ")}.</small>}
      </details>
      {used.requests > 0 && (
        <small>
          So far it has used {plural(used.requests, "request")}, with {plural(used.prompt_tokens, "token")} sent and{" "}
          {count(used.answer_tokens)} in reply.
        </small>
      )}
    </>
  );
}

export function ChatAgreement(props: SuggesterDialogProps): VNode {
  const [scope, setScope] = useState<Estimate["scope"]>("coming");
  const [pages, setPages] = useState(100);
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/suggesters/{suggester_id}/estimate/", {
      params: { ...inSuggester(props).params, query: { scope, pages } },
    }),
  );
  return (
    <Dialog title={`Send pages to ${props.suggester.name}`} onClose={props.onClose}>
      <div class="row">
        <Switch
          name="Which pages"
          options={[
            ["coming", "Pages to come"],
            ["gold", "Gold pages, to score it"],
          ]}
          value={scope}
          onChange={setScope}
        />
        {scope === "coming" && (
          <select aria-label="How many" value={pages} onChange={(event) => setPages(Number(event.currentTarget.value))}>
            {PAGE_COUNTS.map((each) => (
              <option key={each} value={each}>
                The next {count(each)}
              </option>
            ))}
          </select>
        )}
      </div>
      <Loaded from={found}>
        {(estimate) => (
          <>
            <Warnings {...props} estimate={estimate} />
            <Offer {...props} estimate={estimate} pages={pages} />
            <Background estimate={estimate} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
