import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { answerRowsOf } from "../../adjudication/answerRows";
import { CaseFrame } from "../../adjudication/CaseFrame";
import { type AdjudicationProps, useAdjudication } from "../../adjudication/useAdjudication";
import type { Case } from "../../api/types";
import { MarkedReading } from "../../correcting/Difference";
import { fieldOf, focusLine, LineField } from "../../correcting/LineField";
import { columnOf, ScanLine } from "../../correcting/ScanLine";
import { plural } from "../../format";
import { PageViewer, useView } from "../../pages/PageViewer";
import { dropFocus } from "../../ui/focus";
import { Key, ShortcutButton } from "../../ui/keys";
import { QueryProblem } from "../../ui/states";
import { differingLines, linesIn, majorityOf, tidy, useLines } from "./lines";

const HELP =
  "Press a person’s digit to take their reading of the outlined line, or E to type your own. Enter ends the typing.";

/** Null stands for a line that is still to be decided. */
type Decided = (string | null)[];

/** Each line as the gold has it, unless that is stale; or else as a majority has it. */
function proposedLines({ gold, standing, versions }: Case): Decided {
  const golds = gold ? linesIn(gold) : undefined;
  if (golds && (standing !== "stale" || !versions.length)) return golds;
  const readings = versions.map((answer) => linesIn(answer) ?? []);
  return readings[0]!.map((_, line) => {
    const majority = majorityOf(readings.map((each) => each[line] ?? ""));
    return majority !== undefined && (golds?.[line] ?? majority) === majority ? majority : null;
  });
}

/** Shows only the lines that people typed differently, each under its part of the scan. */
export function TranscriptionAdjudication(props: AdjudicationProps): VNode {
  const adjudication = useAdjudication(props);
  const { caseInfo, decision, mayDecide, showMessage } = adjudication;
  const { page } = caseInfo;
  const view = useView(page, () => undefined);
  const { lines, query } = useLines(page);
  const boxes = lines?.lines.map(({ box }) => box) ?? [];
  const column = columnOf(boxes);
  const rows = answerRowsOf(caseInfo).map((row) => ({ ...row, lines: linesIn(row.content) ?? [] }));
  const proposed = proposedLines(caseInfo);
  const begun = decision.value as Decided | null | undefined;
  const decided = begun?.length === proposed.length ? begun : proposed;
  const differing = differingLines(rows.map((row) => row.lines));
  const open = [...decided.keys()].filter((line) => decided[line] === null);

  const [showsAll, setShowsAll] = useState(!differing.length);
  const [showsPage, setShowsPage] = useState(false);
  const [current, setCurrent] = useState(open[0] ?? differing[0] ?? 0);
  const shown = [...decided.keys()].filter(
    (line) =>
      differing.includes(line) ||
      decided[line] !== rows[0]!.lines[line] ||
      (showsAll && (decided[line] || boxes[line])),
  );
  useLayoutEffect(() => fieldOf(current)?.closest(".line-row")?.scrollIntoView({ block: "nearest" }), [current]);

  function decide(line: number, text: string): void {
    showMessage("");
    adjudication.change({ value: decided.with(line, text) });
  }
  function take(line: number, reading: string[]): void {
    decide(line, reading[line] ?? "");
    const others = open.filter((each) => each !== line);
    setCurrent(others.find((each) => each > line) ?? others[0] ?? line);
  }
  const move = (by: number): void => setCurrent(shown[shown.indexOf(current) + by] ?? current);
  function save(): void {
    if (!open.length)
      return adjudication.save(
        [],
        decided.map((line) => tidy(line ?? "")),
      );
    setCurrent(open[0]!);
    showMessage(`${plural(open.length, "line")} still to decide.`);
  }
  function typeOwn(): void {
    if (decided[current] === null) decide(current, rows[0]!.lines[current] ?? "");
    focusLine(current);
  }
  function onKeyWhileTyping(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    event.preventDefault();
    fieldOf(current)?.blur();
    setCurrent(open.find((each) => each > current) ?? current);
  }

  const own = { key: "e", does: "Type your own", run: typeOwn };
  const viewKeys = [
    { key: "ArrowDown", does: "Next line", run: () => move(1) },
    { key: "ArrowUp", does: "Line before", run: () => move(-1) },
    { key: "a", does: "All lines", run: () => setShowsAll(!showsAll) },
    { key: "x", does: "Whole page", run: () => setShowsPage(!showsPage) },
    ...(showsPage ? [view.keys.zoom] : []),
  ];
  const taking = rows.map((row) => ({ key: row.key, does: row.name, run: () => take(current, row.lines) }));
  return (
    <CaseFrame
      adjudication={adjudication}
      place={0}
      labelsInDispute={[]}
      decidingKeys={[...taking, own]}
      viewKeys={viewKeys}
      help={HELP}
      saveText="Save as gold"
      onSave={save}
      sidePanel={
        <section class="labels" aria-label="Answers">
          <section>
            <h2>
              {differing.length
                ? `${plural(differing.length, "line")} in dispute, ${open.length} to decide`
                : "No line differs"}
            </h2>
            {mayDecide && [...taking, own].map((each) => <ShortcutButton key={each.does} of={each} />)}
          </section>
        </section>
      }
    >
      {showsPage && <PageViewer page={page} view={view} fixed />}
      <div class="lines-pane">
        <QueryProblem of={query} />
        {shown.map((line) => (
          <div key={line} class="line-row" data-number={line + 1} aria-current={line === current}>
            <ScanLine picture={page} box={boxes[line] ?? null} column={column} />
            {differing.includes(line) && (
              <div class="readings" onMouseDown={dropFocus}>
                {rows.map((row) => (
                  <button
                    key={row.name}
                    class="shortcut-button"
                    aria-pressed={row.lines[line] === decided[line]}
                    aria-disabled={!mayDecide}
                    onClick={() => mayDecide && take(line, row.lines)}
                  >
                    <Key name={row.key} />
                    <MarkedReading text={row.lines[line] ?? ""} others={rows.map((other) => other.lines[line] ?? "")} />
                    <small>{row.name}</small>
                  </button>
                ))}
              </div>
            )}
            <LineField
              line={line}
              text={decided[line] ?? ""}
              placeholder={decided[line] === null ? "To be decided" : "Empty"}
              readOnly={!mayDecide}
              onInput={(text) => decide(line, text)}
              onFocus={() => setCurrent(line)}
              onKeyDown={onKeyWhileTyping}
            />
          </div>
        ))}
      </div>
    </CaseFrame>
  );
}
