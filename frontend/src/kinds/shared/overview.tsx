/** The parts from which a kind builds its Overview tab. */
import type { ComponentChildren, VNode } from "preact";
import type { Progress } from "../../api/types";
import { OfferSkipped } from "../../batches/OfferSkipped";
import { capital, count, percent, plural } from "../../format";
import { Figure } from "../../ui/Figure";
import { kindOf, usesLabels } from "../registry";
import type { OverviewProps } from "../taskKind";

export function ShareBar({ share, strong }: { share: number; strong: boolean }): VNode {
  return (
    <td class="bar" aria-hidden="true">
      <span class={strong ? "strong" : undefined} style={{ width: percent(share) }} />
    </td>
  );
}

function TimeFigure({ project, progress }: OverviewProps): VNode {
  const name = `Time per ${kindOf(project).items.noun}`;
  const time = progress.seconds_per_page;
  if (!time) return <Figure name={name} value="–" note="nothing timed yet" />;
  const seconds = (value: number): string => `${value.toFixed(1)} s`;
  const note = `median; mean ${seconds(time.mean)}; 5–95%: ${time.p5.toFixed(1)}–${seconds(time.p95)}`;
  return <Figure name={name} value={seconds(time.median)} note={note} />;
}

/** How many items have a positive label as their settled answer. */
export function PositiveFigure({ name, progress }: { name: string; progress: Progress }): VNode {
  const note = progress.disputed ? `and ${count(progress.disputed)} not yet settled` : "by their settled answers";
  return <Figure name={name} value={count(progress.positive)} note={note} />;
}

/** The row of large figures. `children` are the kind's own, and come second. */
export function ProgressFigures({
  project,
  progress,
  children,
}: OverviewProps & { children?: ComponentChildren }): VNode {
  const { noun, arePages } = kindOf(project).items;
  const skips = progress.skipped ? `; ${count(progress.skipped)} skipped` : "";
  return (
    <dl class="figures">
      <Figure
        name={`${capital(noun)}s labelled`}
        value={count(progress.labelled)}
        note={`of ${count(progress.pages)}${skips}`}
      />
      {children}
      {arePages && (
        <Figure
          name="Random sample"
          value={count(progress.random_sample)}
          note={`${progress.random_sample === 1 ? "page" : "pages"}, free of sampling bias`}
        />
      )}
      <TimeFigure project={project} progress={progress} />
    </dl>
  );
}

function whyNoCounts({ project, progress }: OverviewProps): string {
  if (progress.labelled) return "The answers so far use no labels.";
  if (progress.pages) return "Nothing is labelled yet. Start labelling, or invite someone under Set up › People.";
  return `Nothing is labelled yet, since the project has no ${kindOf(project).items.noun}s.`;
}

/** The items that wait for a second answer, and the offer to hand skipped ones to others. */
function LeftOver({ project, progress }: OverviewProps): VNode {
  const { noun } = kindOf(project).items;
  return (
    <>
      {progress.awaiting_second > 0 && (
        <small>Waiting for another annotator: {plural(progress.awaiting_second, noun)}.</small>
      )}
      {progress.skipped > 0 && project.my_role === "admin" && <OfferSkipped project={project} />}
    </>
  );
}

export function LabelCounts({ project, progress }: OverviewProps): VNode {
  const { agreement } = kindOf(project);
  const most = progress.labels[0]?.answers ?? 1;
  return (
    <section class="card">
      <h2>Labels</h2>
      {progress.labels.length ? (
        <table>
          <thead>
            <tr>
              <th>Label</th>
              <th class="number">{agreement.byParts ? `${capital(agreement.unit ?? "span")}s` : "Answers"}</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {progress.labels.map(({ label, answers, positive }) => (
              <tr key={label}>
                <th scope="row">
                  {label} {positive && <span class="tag positive">{project.target}</span>}
                </th>
                <td class="number">{count(answers)}</td>
                <ShareBar share={answers / most} strong={positive} />
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p class="muted">{whyNoCounts({ project, progress })}</p>
      )}
      <LeftOver project={project} progress={progress} />
    </section>
  );
}

/** A whole Overview tab: the figures, and how often each label was given. `children` are further figures. */
export function BasicOverview({ children, ...props }: OverviewProps & { children?: ComponentChildren }): VNode {
  return (
    <>
      <ProgressFigures {...props}>{children}</ProgressFigures>
      {usesLabels(props.project) ? <LabelCounts {...props} /> : <LeftOver {...props} />}
    </>
  );
}
