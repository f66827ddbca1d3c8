import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Label, Page, PracticeResult, Words } from "../../api/types";
import { plural } from "../../format";
import { useView } from "../../pages/PageViewer";
import { useWords } from "../../pages/words";
import { WordsPending } from "../../pages/WordsPending";
import { type Line, linesOf } from "../../roles/lines";
import { RoleEditor } from "../../roles/RoleEditor";
import { roleName } from "../../roles/roles";
import { useRoleEditing } from "../../roles/useRoleEditing";
import { without } from "../../workbench/draft";
import { PracticeFrame, usePractice } from "../../workbench/Practice";
import type { PracticeProps } from "../../workbench/state";
import { roleOf, rolesOf } from "./roleSpans";

interface Props {
  page: Page;
  words: Words;
  result: PracticeResult;
  labels: Label[];
  zoomed: boolean;
}

function RightRoles({ page, words, result, labels, zoomed }: Props): VNode {
  const lines = useMemo(() => linesOf(page.text, words), [page.text, words]);
  const roles = rolesOf(lines, result.right.spans, labels);
  function mistake(line: Line): VNode | undefined {
    const given = roleOf(line, result.given?.spans ?? [], labels);
    if (!given || given === roles[line.number]) return undefined;
    return <span class="tag failed">you said {roleName(given)}</span>;
  }
  const editing = useRoleEditing({ lines, roles, startAt: lines.find(mistake)?.number });
  return <RoleEditor page={page} editing={editing} zoomed={zoomed} remark={mistake} />;
}

/** Shows the right roles, and marks the lines to which the annotator gave another. */
export function RolePractice(props: PracticeProps): VNode {
  const { labels } = props.workbench.project;
  const practice = usePractice(props);
  const page = practice.result?.page ?? props.task.page;
  const { words, query } = useWords(page);
  const view = useView(page, () => undefined);
  const { result } = practice;
  const wrong = result?.given ? without(result.given.spans, result.right.spans).length : 0;
  const differences = wrong > 0 && (
    <p class="muted">
      You gave {plural(wrong, "line")} another role. In the score, every role weighs the same, however few its lines.
    </p>
  );
  return (
    <PracticeFrame
      practice={practice}
      view={view}
      rightAnswer="The page now shows the right roles."
      differences={differences}
    >
      {!words && <WordsPending query={query} />}
      {words && !result && <div class="viewer" />}
      {words && result && <RightRoles page={page} words={words} result={result} labels={labels} zoomed={view.zoomed} />}
    </PracticeFrame>
  );
}
