import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import { plural } from "../format";
import { Dialog } from "../ui/Dialog";
import { Choice, Form, type FormValues } from "../ui/forms";
import { SearchBox } from "../ui/SearchBox";
import { QueryProblem } from "../ui/states";
import { nameOf, type Printing, printingName, type Work, WorkLine } from "./describing";

const WORKS_OFFERED = 8;

interface Props {
  work: Work;
  onClose: () => void;
}

export function JoinDialog({ work, onClose }: Props): VNode {
  const [words, setWords] = useState("");
  const found = useQuery({
    ...apiQuery("/api/works/", { params: { query: { q: words, limit: WORKS_OFFERED } } }),
    enabled: Boolean(words),
    placeholderData: keepPreviousData,
  });
  const others = found.data?.works.filter(({ id }) => id !== work.summary.id) ?? [];
  const offered = words ? others : work.related;
  async function join({ optional }: FormValues): Promise<void> {
    const other = optional("work");
    if (!other) throw new Error("Choose the work to join to this one.");
    const params = { path: { work_id: work.summary.id } };
    await call(api.POST("/api/works/{work_id}/join/", { params, body: { work: other } })).finally(refresh);
    onClose();
  }
  function hint(): string {
    if (!words) return offered.length ? "A shared passage links these to it." : "";
    if (found.isFetching) return "Searching…";
    return offered.length ? "" : "No other work matches.";
  }
  return (
    <Dialog title={`Join another work to “${nameOf(work.summary)}”`} onClose={onClose}>
      <SearchBox name="Find words, a title or an author" words="" onChange={setWords} />
      <QueryProblem of={found} />
      <Form submit="Join" onSubmit={join} onCancel={onClose}>
        <div class="stack" role="radiogroup" aria-label="Other works">
          <small role="status">{hint()}</small>
          {offered.map((other) => (
            <label key={other.id} class="choice">
              <input type="radio" name="work" value={other.id} />
              <WorkLine work={other} />
            </label>
          ))}
        </div>
        <small>Its printings become printings of this work. You can undo that at any time.</small>
      </Form>
    </Dialog>
  );
}

export function SplitDialog({ work, ticked, onClose }: Props & { ticked: Printing }): VNode {
  async function split({ numbers }: FormValues): Promise<void> {
    const poems = numbers("poem");
    if (!poems.length) throw new Error("Tick the printings that are another work.");
    const params = { path: { work_id: work.summary.id } };
    await call(api.POST("/api/works/{work_id}/split/", { params, body: { poems } })).finally(refresh);
    onClose();
  }
  return (
    <Dialog title="Which printings are another work?" onClose={onClose}>
      <Form submit="Split off" onSubmit={split} onCancel={onClose}>
        <div class="stack">
          {work.printings.map((printing) => (
            <Choice key={printing.poem} name="poem" value={printing.poem} defaultChecked={printing === ticked}>
              <span class="work-line">
                <cite dir="auto">{nameOf(printing)}</cite>
                <small dir="auto">
                  {printingName(printing)} · {plural(printing.lines, "line")}
                </small>
              </span>
            </Choice>
          ))}
        </div>
        <small>Those that you tick make one new work together. You can undo that at any time.</small>
      </Form>
    </Dialog>
  );
}
