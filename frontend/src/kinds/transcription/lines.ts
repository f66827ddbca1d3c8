import { useQuery, type UseQueryResult } from "@tanstack/preact-query";
import { api, call } from "../../api/client";
import type { Page } from "../../api/types";
import { cachedLoader } from "../../cachedLoader";
import type { PageLines } from "../../correcting/corrections";
import type { AnswerContent } from "../../workbench/answers";

const KEPT = 16;

const keyOf = (page: Page): string => `${page.id}/${page.text_version}`;

const loader = cachedLoader(KEPT, (key: string) =>
  call(api.GET("/api/pages/{page_id}/lines/", { params: { path: { page_id: parseInt(key) } } })),
);

/** Lines are remembered, so that held tasks can be transcribed with no connection. */
export function preloadLines(page: Page): void {
  loader(keyOf(page)).catch(() => "it is asked for again when the page comes up");
}

export function useLines(page: Page | undefined): { lines: PageLines | undefined; query: UseQueryResult<unknown> } {
  const key = page ? keyOf(page) : "";
  const query = useQuery({ queryKey: ["lines to transcribe", key], queryFn: () => loader(key), enabled: key !== "" });
  return { lines: query.data ?? loader.ready(key), query };
}

export const linesIn = ({ value }: Pick<AnswerContent, "value">): string[] | undefined =>
  Array.isArray(value) ? (value as string[]) : undefined;

/** The one form that a line may have in an answer. */
export const tidy = (line: string): string =>
  line
    .replace(/[\s\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ")
    .trim()
    .normalize("NFC");

/** The numbers of the lines that are not the same in every reading. */
export const differingLines = (readings: string[][]): number[] =>
  [...(readings[0] ?? []).keys()].filter((line) => readings.some((each) => each[line] !== readings[0]![line]));

/** What more than half of the readings have, if anything. */
export const majorityOf = (texts: string[]): string | undefined =>
  texts.find((text) => 2 * texts.filter((other) => other === text).length > texts.length);
