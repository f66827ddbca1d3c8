import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { ONLY_WHEN_ASKED, refresh } from "../api/queryClient";
import type { Estimate, Project, Schemas } from "../api/types";
import { capital, count, decimal, plural } from "../format";
import { ActionButton, Choice } from "../ui/forms";
import { HiddenAnswers } from "../ui/HiddenAnswers";
import { Loaded } from "../ui/states";
import { useUrlParams } from "../ui/urlParams";
import { suggestersQuery } from "./requests";
import { ShareForm } from "./ShareForm";

type Scores = Schemas["SourceScores"];
type Source = Schemas["ScoredSource"];

const POLL_MS = 4000;

function Score({ of: { value, low, high, undefined: why } }: { of: Estimate }): VNode {
  return (
    <td class="number">
      <span class="estimate" title={why || undefined}>
        {value === null ? "–" : decimal(value)}
        {low !== null && <small>{`${decimal(low)} to ${decimal(high)}`}</small>}
      </span>
    </td>
  );
}

function SourceRow({ source, ticked, onTick }: { source: Source; ticked: boolean; onTick: () => void }): VNode {
  const { figures, read = 0, unread = 0, learned = 0, shown = 0, dropped = 0 } = source;
  return (
    <tr>
      <th scope="row">
        <Choice checked={ticked} onChange={onTick}>
          {source.name}
        </Choice>
        {source.problem && <small class="below">Failing: {source.problem}</small>}
      </th>
      {figures ? (
        <>
          <Score of={figures.precision} />
          <Score of={figures.recall} />
          <Score of={figures.f1} />
        </>
      ) : (
        <td colSpan={3} class="muted">
          {source.not_scored}
        </td>
      )}
      <td class="number">
        {count(read)}
        {unread > 0 && <small class="below">{count(unread)} unread</small>}
        {learned > 0 && <small class="below">{count(learned)} left out: it learned from them</small>}
      </td>
      <td class="number">{count(shown)}</td>
      <td class="number">{count(dropped)}</td>
    </tr>
  );
}

function Caveats({ scores }: { scores: Scores }): VNode {
  const byBook = scores.resampled === "book";
  return (
    <small>
      {scores.pages > 0 &&
        (scores.no_interval
          ? `${capital(scores.no_interval)}. `
          : `Under each score is its 95% interval, ${byBook ? "by book" : "by page: it says nothing of other books"}. A score that is the same in every resample has none. `)}
      {scores.chosen_pages > 0 &&
        `${count(scores.chosen_pages)} of the pages compared were not drawn at random, so they may not be typical. `}
      “On screen” counts the gold pages that were labelled with that source’s suggestions showing, which flatters it.
      “Dropped” counts the parts of its answers that could not be placed in the text.
    </small>
  );
}

function Reading({ project, scores }: { project: Project; scores: Scores }): VNode {
  const unread = scores.sources.filter(({ unread: pages = 0 }) => pages > 0);
  const paid = unread.filter(({ reads }) => reads === "when_agreed").map(({ name }) => name);
  async function read(): Promise<void> {
    await call(api.POST("/api/projects/{project_id}/sources/read-gold/", inProject(project.id)));
    refresh();
  }
  return (
    <>
      {project.my_role === "admin" && unread.some(({ reads }) => reads === "when_asked") && (
        <div class="row">
          <ActionButton onClick={read}>Read the gold pages</ActionButton>
          <span class="muted" role="status">
            {scores.reading && "Workers are reading them…"}
          </span>
        </div>
      )}
      {paid.length > 0 && (
        <p class="muted">
          Nothing is sent to a language model unasked. To score {paid.join(" or ")} on more pages, an admin chooses
          “Send pages” above, and then “Gold pages”.
        </p>
      )}
    </>
  );
}

function onDisagreement({ disagreement_share: share, pages_in_disagreement: pages }: Schemas["SharesInfo"]): string {
  if (share && pages) return `Sources disagree on ${plural(pages, "page")} that nobody has been given yet.`;
  const need = "It needs two sources that are switched on, besides known names.";
  return share ? `No such page has been found so far. ${need}` : need;
}

/** Every source of suggestions, scored on the same settled pages. */
export function ScoreTable({ project }: { project: Project }): VNode {
  const [address, change] = useUrlParams();
  const [blind, setBlind] = useState(true);
  const without = address.without?.split(",") ?? [];
  const query = { blind, without, unaided: Boolean(address.unaided), measure: address.measure ?? "" };
  // An import or a reading that ends changes the scores, though nothing was pressed here.
  const listed = useQuery(suggestersQuery(project)).data?.suggesters;
  const working = listed?.filter(({ job }) => job).map(({ id }) => id);
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/sources/scores/", {
      params: { path: { project_id: project.id }, query },
      dependsOn: blind && working,
      pollMs: ({ reading }) => (blind && reading ? POLL_MS : 0),
    }),
    placeholderData: keepPreviousData,
    meta: blind ? undefined : ONLY_WHEN_ASKED,
  });
  function toggle(key: string): void {
    const next = without.includes(key) ? without.filter((each) => each !== key) : [...without, key];
    change({ without: next.join(",") });
  }
  return (
    <section class="card source-scores" aria-label="Scores against gold">
      <h2>Scores against gold</h2>
      <Loaded from={found}>
        {(scores) => (
          <div class="report" aria-busy={found.isPlaceholderData}>
            <HiddenAnswers count={scores.hidden} onShow={() => setBlind(false)} />
            <p class={scores.pages ? undefined : "muted"}>{scores.summary}</p>
            {scores.gold_pages > 0 && scores.sources.length > 0 && (
              <>
                <div class="row">
                  <select
                    aria-label="Labels to score"
                    value={scores.measure}
                    onChange={(event) => change({ measure: event.currentTarget.value })}
                  >
                    {scores.measures.map(({ key, name }) => (
                      <option key={key} value={key}>
                        {name}
                      </option>
                    ))}
                  </select>
                  <Choice checked={query.unaided} onChange={() => change({ unaided: query.unaided ? "" : "1" })}>
                    Only pages labelled without these sources on screen
                  </Choice>
                </div>
                <table>
                  <thead>
                    <tr>
                      <th>Source</th>
                      {[
                        "Precision",
                        "Recall",
                        "F1",
                        `Read, of ${plural(scores.gold_pages, "page")}`,
                        "On screen",
                        "Dropped",
                      ].map((heading) => (
                        <th key={heading} class="number">
                          {heading}
                        </th>
                      ))}
                    </tr>
                  </thead>
                  <tbody>
                    {scores.sources.map((source) => (
                      <SourceRow
                        key={source.key}
                        source={source}
                        ticked={!without.includes(source.key)}
                        onTick={() => toggle(source.key)}
                      />
                    ))}
                  </tbody>
                </table>
                <Caveats scores={scores} />
                <Reading project={project} scores={scores} />
              </>
            )}
          </div>
        )}
      </Loaded>
      <ShareForm
        project={project}
        field="disagreement_share"
        label="Pages drawn because sources disagree"
        hint={onDisagreement}
        submit="Save the share"
      />
    </section>
  );
}
