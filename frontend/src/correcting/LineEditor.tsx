import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Page } from "../api/types";
import { Loaded, Problem } from "../ui/states";
import { linesQuery, type PageLines, useCorrections } from "./corrections";
import { focusLine, LineField } from "./LineField";
import { Refused } from "./SaveState";
import { ScanLine } from "./ScanLine";

interface Props {
  page: Page;
  /** Its number on the page, from 0. */
  line: number;
  onClose: () => void;
}

function OneLine({ page, line, onClose, saved }: Props & { saved: PageLines }): VNode {
  const corrections = useCorrections();
  const correction = corrections.of(page.id, line);
  const shown = saved.lines[line];
  useLayoutEffect(() => focusLine(line), [page.id, line]);
  if (!shown) return <Problem message="This page no longer has that line." />;

  async function save(): Promise<void> {
    await corrections.finish(page.id, line);
    if (!corrections.of(page.id, line)) onClose();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter") void save();
    else if (event.key === "Escape") onClose();
    else return;
    event.preventDefault();
  }
  const isStalled = correction?.finished && corrections.stalled.value;
  return (
    <div class="line-row">
      <ScanLine picture={page} box={shown.box} />
      <LineField
        line={line}
        text={correction?.text ?? shown.text}
        readOnly={!saved.can_correct}
        onInput={(text) => corrections.type(page, saved, line, text)}
        onKeyDown={onKeyDown}
      />
      {correction?.refusal && <Refused correction={correction} saved={saved} />}
      <small role="status">
        {isStalled
          ? "The server cannot be reached. The line is kept in this browser, and will be sent when it answers."
          : `${correction ? "Not saved yet. " : ""}Enter saves the line, and Esc closes it. Type /// between spaces to add a missed line.`}
      </small>
    </div>
  );
}

/** One line of the scan above its editable text. It loads and saves the line by itself. */
export function LineEditor(props: Props): VNode {
  const found = useQuery(linesQuery(props.page.id));
  return <Loaded from={found}>{(saved) => <OneLine {...props} saved={saved} />}</Loaded>;
}
