import { useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../api/queries";
import { ONLY_WHEN_ASKED } from "../api/queryClient";
import type { AnsweredTask, Project } from "../api/types";
import { candidateName, titleOf, when } from "../format";
import { kindOf, summaryOf } from "../kinds/registry";
import { placeOf } from "../pages/places";
import { HiddenAnswers } from "../ui/HiddenAnswers";
import { Empty, Loaded } from "../ui/states";
import { Thumbnail } from "../ui/Thumbnail";
import { excerpt } from "./excerpt";

interface Props {
  project: Project;
  mine: boolean;
  /** Wraps an answer in the link or button that opens it. */
  opener: (task: AnsweredTask, content: ComponentChildren) => VNode;
}

interface Filter {
  status?: "skipped";
  commented?: boolean;
  disputed?: boolean;
  text_changed?: boolean;
  label?: number;
}

function filterQuery(filter: string): Filter {
  if (filter === "text-changed") return { text_changed: true };
  if (filter === "skipped") return { status: "skipped" };
  if (filter === "commented") return { commented: true };
  if (filter === "disputed") return { disputed: true };
  return filter ? { label: Number(filter) } : {};
}

function Answer({ task, project, mine }: { task: AnsweredTask } & Omit<Props, "opener">): VNode {
  const answer = task.latest!;
  return (
    <>
      {kindOf(project).items.hasThumbnail(task.page) && <Thumbnail image={task.page.image} />}
      <span class="stack">
        <b>{summaryOf(answer, project)}</b>
        {task.candidate && <span dir="auto">{candidateName(task.candidate)}</span>}
        <span>
          <cite dir="auto">{titleOf(task.page.book)}</cite>, {placeOf(task.page)}
        </span>
        {answer.spans.length > 0 && <small dir="auto">{excerpt(answer.spans, task.page.text, project.labels)}</small>}
        {answer.comment && <q dir="auto">{answer.comment}</q>}
        <small>{[mine ? "" : task.annotator, when(answer.created_at)].filter(Boolean).join(" · ")}</small>
      </span>
    </>
  );
}

export function AnswerList({ project, mine, opener }: Props): VNode {
  const { byParts } = kindOf(project).agreement;
  const [filter, setFilter] = useState("");
  const [cursors, setCursors] = useState<number[]>([]);
  const [blind, setBlind] = useState(true);
  const query = { mine, blind, before: cursors.at(-1), ...filterQuery(filter) };
  const params = { path: { project_id: project.id }, query };
  const list = useQuery({ ...apiQuery("/api/projects/{project_id}/annotations/", { params }), meta: ONLY_WHEN_ASKED });
  return (
    <div class="stack wide">
      <label class="row">
        Show
        <select
          onChange={(event) => {
            setFilter(event.currentTarget.value);
            setCursors([]);
          }}
        >
          <option value="">All answers</option>
          <option value="skipped">Skipped</option>
          <option value="commented">{byParts ? "With a comment, a note or an unsure mark" : "With a comment"}</option>
          {byParts && <option value="text-changed">With a span whose text was corrected</option>}
          {!mine && !byParts && <option value="disputed">Where people differ</option>}
          {project.labels
            .filter((label) => !label.merged_into)
            .map((label) => (
              <option key={label.id} value={label.id}>
                {label.name}
              </option>
            ))}
        </select>
      </label>
      <Loaded from={list}>
        {({ answers, next, hidden }) => (
          <>
            <HiddenAnswers
              count={hidden}
              onShow={() => {
                setBlind(false);
                setCursors([]);
              }}
            />
            {!answers.length && !hidden && <Empty title={filter ? "No answers match" : "No answers yet"} />}
            <ul class="entries">
              {answers.map((task) => (
                <li key={task.id}>{opener(task, <Answer task={task} project={project} mine={mine} />)}</li>
              ))}
            </ul>
            <div class="row pager">
              {cursors.length > 0 && <button onClick={() => setCursors(cursors.slice(0, -1))}>Newer</button>}
              {next && <button onClick={() => setCursors([...cursors, next])}>Older</button>}
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
