import { useMutation, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { messageOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import { siteUrl } from "../paths";
import { poemAddress } from "../poems/PoemCards";
import { Verse } from "../poems/Verse";
import { KeyHelp, type Shortcut, ShortcutButton, useShortcuts } from "../ui/keys";
import { Shell } from "../ui/Shell";
import { Loaded, Problem } from "../ui/states";
import { type UrlParams, useUrlParams } from "../ui/urlParams";
import { Comparison } from "./Comparison";
import { Decisions } from "./Decisions";
import { booksOf, nameOf, type Printing, WORK, type Work, workAddress, WorkLine, yearsOf } from "./describing";
import { JoinDialog, SplitDialog } from "./dialogs";
import { PrintingTable, type Side } from "./PrintingTable";

const POLL_MS = 20_000;
const TOGGLES = [
  { key: "p", does: "Ignore punctuation", name: "punctuation" },
  { key: "c", does: "Ignore case", name: "case" },
  { key: "d", does: "Only differences", name: "differences" },
];

type Pair = Record<Side, Printing>;

/** The printings that the address names, or else the best one and one from another book. */
function pairOf({ printings, best }: Work, urlParams: UrlParams): Pair | undefined {
  const named = (poem: unknown): Printing | undefined => printings.find((each) => each.poem === Number(poem));
  const left = named(urlParams.left) ?? named(best)!;
  const others = printings.filter((each) => each !== left);
  const right =
    others.find((each) => each === named(urlParams.right)) ??
    others.find((each) => each.book.id !== left.book.id) ??
    others[0];
  return right && { left, right };
}

function WorkView({ work }: { work: Work }): VNode {
  const { summary, printings } = work;
  const { route } = useLocation();
  const [urlParams, setUrlParams] = useUrlParams();
  const [dialog, setDialog] = useState<"join" | "split" | "help">();
  const close = (): void => setDialog(undefined);
  const undoing = useMutation({
    mutationFn: (decision_id: number) =>
      call(api.POST("/api/works/decisions/{decision_id}/undo/", { params: { path: { decision_id } } })),
    onSettled: refresh,
  });
  const pair = pairOf(work, urlParams);
  const first = pair?.left ?? printings[0]!;
  const lastDecision = work.decisions.find((decision) => !decision.undone_at);

  /** Choosing the printing that is on the other side swaps the two. */
  function show(shown: Pair, side: Side, printing: Printing): void {
    const otherSide = side === "left" ? "right" : "left";
    const other = shown[otherSide] === printing ? shown[side] : shown[otherSide];
    setUrlParams({ [side]: String(printing.poem), [otherSide]: String(other.poem) });
  }
  function step(shown: Pair, by: number, withShift?: boolean): void {
    const [side, otherSide] = withShift ? (["left", "right"] as const) : (["right", "left"] as const);
    const choices = printings.filter((each) => each !== shown[otherSide]);
    show(shown, side, choices.at((choices.indexOf(shown[side]) + by) % choices.length)!);
  }
  const corrections: Shortcut[] = [];
  if (work.may_correct) {
    corrections.push({ key: "j", does: "Join another work", run: () => setDialog("join") });
    if (pair) corrections.push({ key: "s", does: "Split", run: () => setDialog("split") });
    if (lastDecision) {
      corrections.push({
        key: "u",
        does: `Undo the ${lastDecision.action}`,
        run: () => undoing.mutate(lastDecision.id),
      });
    }
  }
  const toggles = TOGGLES.map(({ name, ...shortcut }) => ({
    ...shortcut,
    on: Boolean(urlParams[name]),
    run: () => setUrlParams({ [name]: urlParams[name] ? "" : "1" }),
  }));
  const comparing: Shortcut[] = pair
    ? [
        { key: "ArrowLeft", does: "Earlier printing", run: (withShift) => step(pair, -1, withShift) },
        { key: "ArrowRight", does: "Later printing", run: (withShift) => step(pair, 1, withShift) },
        { key: "x", does: "Swap sides", run: () => show(pair, "left", pair.right) },
        ...toggles,
      ]
    : [];
  const open = (): void => route(poemAddress(first.book.id, first.number));
  const keys = [...corrections, ...comparing, { key: "o", does: pair ? "Open the left one" : "Open it", run: open }];
  useShortcuts([...keys, { key: "?", does: "Help", run: () => setDialog("help") }]);

  const collection = Number(urlParams.list) || first.book.collection;
  const options = {
    ignore_case: Boolean(urlParams.case),
    ignore_punctuation: Boolean(urlParams.punctuation),
    onlyDifferences: Boolean(urlParams.differences),
  };
  return (
    <>
      <header class="heading">
        <div>
          <a class="back-link" href={siteUrl(`collections/${collection}/works?${urlParams.filters ?? ""}`)}>
            ‹ Works
          </a>
          <h1 dir="auto">{nameOf(summary)}</h1>
          <p class="muted">
            {[summary.author, booksOf(summary), yearsOf(summary), `work ${summary.id}`].filter(Boolean).join(" · ")}
          </p>
        </div>
        {corrections.map((shortcut) => (
          <ShortcutButton key={shortcut.key} of={shortcut} />
        ))}
      </header>
      <Problem message={messageOf(undoing.error)} />
      <section class="card printings-card" aria-label="Printings">
        <PrintingTable printings={printings} shown={pair} onShow={(side, each) => pair && show(pair, side, each)} />
      </section>
      {work.decisions.length > 0 && <Decisions work={work} onUndo={undoing.mutate} />}
      {pair ? (
        <section class="card" aria-label="Side by side">
          <div class="row spread">
            <h2>Side by side</h2>
            <div class="row">
              {toggles.map((toggle) => (
                <ShortcutButton key={toggle.key} of={toggle} pressed={toggle.on} />
              ))}
            </div>
          </div>
          <Comparison left={pair.left} right={pair.right} options={options} />
        </section>
      ) : (
        <section class="card" aria-label="Text">
          <Verse text={work.text} />
          <small>No other printing has been found.</small>
        </section>
      )}
      {work.related.length > 0 && (
        <section class="card" aria-label="Related works">
          <h2>Other works that a shared passage links to it</h2>
          <ul class="stack related-works">
            {work.related.map((other) => (
              <li key={other.id}>
                <a href={workAddress(other.id)}>
                  <WorkLine work={other} />
                </a>
              </li>
            ))}
          </ul>
        </section>
      )}
      {dialog === "join" && <JoinDialog work={work} onClose={close} />}
      {dialog === "split" && pair && <SplitDialog work={work} ticked={pair.right} onClose={close} />}
      {dialog === "help" && (
        <KeyHelp shortcuts={keys} hint="The arrows change the right side, or with Shift the left." onClose={close} />
      )}
    </>
  );
}

export function WorkScreen({ id }: { id: number }): VNode {
  const found = useQuery(apiQuery(WORK, { params: { path: { work_id: id } }, pollMs: POLL_MS }));
  return (
    <Shell title={found.data ? nameOf(found.data.summary) : "Work"}>
      <Loaded from={found}>{(work) => <WorkView work={work} />}</Loaded>
    </Shell>
  );
}
