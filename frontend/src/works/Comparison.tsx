import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { apiQuery } from "../api/queries";
import type { Schemas } from "../api/types";
import { count, plural } from "../format";
import { Loaded } from "../ui/states";
import { type Printing, printingName } from "./describing";

type LinePair = Schemas["LinePair"];

export interface Options {
  ignore_case: boolean;
  ignore_punctuation: boolean;
  onlyDifferences: boolean;
}

const SIGNS: Record<LinePair["status"], [sign: string, meaning: string]> = {
  same: ["", "The same"],
  changed: ["≠", "Differs"],
  left_only: ["‹", "Only on the left"],
  right_only: ["›", "Only on the right"],
};

function summaryOf(lines: LinePair[]): string {
  const countOf = (status: LinePair["status"]): number => lines.filter((line) => line.status === status).length;
  if (countOf("same") === lines.length) return `No differences in ${plural(lines.length, "line")}.`;
  const kinds = [
    [countOf("same"), "the same"],
    [countOf("changed"), "different"],
    [countOf("left_only"), "only on the left"],
    [countOf("right_only"), "only on the right"],
  ] as const;
  const parts = kinds.filter(([number]) => number > 0).map(([number, what]) => `${count(number)} ${what}`);
  return `Lines: ${parts.join(", ")}.`;
}

function LineCells({ line, Mark }: { line: LinePair["left"]; Mark: "del" | "ins" }): VNode {
  if (!line) return <td colSpan={2} class="absent" />;
  return (
    <>
      <td class="line-number">{line.number}</td>
      <td class="line" dir="auto">
        {line.stretches.map(({ text, differs }, place) => (differs ? <Mark key={place}>{text}</Mark> : text))}
      </td>
    </>
  );
}

function Row({ pair: { status, left, right } }: { pair: LinePair }): VNode {
  const [sign, meaning] = SIGNS[status];
  return (
    <tr data-status={status} class={left?.starts_stanza || right?.starts_stanza ? "stanza" : undefined}>
      <LineCells line={left} Mark="del" />
      <td class="sign" title={meaning}>
        <span aria-hidden="true">{sign}</span>
        <span class="visually-hidden">{meaning}</span>
      </td>
      <LineCells line={right} Mark="ins" />
    </tr>
  );
}

function Heading({ of }: { of: Printing }): VNode {
  return (
    <th colSpan={2} scope="colgroup">
      <span class="work-line">
        <cite dir="auto">{of.title || "Untitled"}</cite>
        <small dir="auto">{printingName(of)}</small>
      </span>
    </th>
  );
}

export function Comparison({ left, right, options }: { left: Printing; right: Printing; options: Options }): VNode {
  const { onlyDifferences, ...ignoring } = options;
  const params = { path: { poem_id: left.poem, other_poem_id: right.poem }, query: ignoring };
  const compared = useQuery({
    ...apiQuery("/api/works/comparison/{poem_id}/{other_poem_id}/", { params }),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded from={compared}>
      {({ lines }) => (
        <>
          <small role="status">{summaryOf(lines)}</small>
          <table class="comparison" aria-busy={compared.isPlaceholderData}>
            <colgroup>
              <col class="narrow" />
              <col />
              <col class="narrow" />
              <col class="narrow" />
              <col />
            </colgroup>
            <thead>
              <tr>
                <Heading of={left} />
                <td />
                <Heading of={right} />
              </tr>
            </thead>
            <tbody>
              {lines.map(
                (pair, place) => (!onlyDifferences || pair.status !== "same") && <Row key={place} pair={pair} />,
              )}
            </tbody>
          </table>
        </>
      )}
    </Loaded>
  );
}
