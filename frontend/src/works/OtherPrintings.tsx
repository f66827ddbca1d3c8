import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { apiQuery } from "../api/queries";
import { plural } from "../format";
import { poemAddress } from "../poems/PoemCards";
import { QueryProblem } from "../ui/states";
import { booksOf, ExtentTag, nameOf, printingName, WORK, workAddress } from "./describing";

const LISTED = 6;

/** The address of a poem's work, with that poem as one of the two side by side. */
export const workOfPoem = (work: number, poem: number): string => `${workAddress(work)}?left=${poem}`;

export function OtherPrintings({ work, poem }: { work: number; poem: number }): VNode {
  const found = useQuery(apiQuery(WORK, { params: { path: { work_id: work } } }));
  const others = found.data?.printings.filter((printing) => printing.poem !== poem) ?? [];
  if (!found.data || !others.length) return <QueryProblem of={found} />;
  return (
    <section class="card" aria-label="Reprints">
      <h2>
        Also printed <small>{booksOf(found.data.summary)}</small>
      </h2>
      <ul class="stack related-works">
        {others.slice(0, LISTED).map((printing) => (
          <li key={printing.poem} class="heading">
            <a class="work-line" href={poemAddress(printing.book.id, printing.number)}>
              <cite dir="auto">{nameOf(printing)}</cite>
              <small dir="auto">{printingName(printing)}</small>
            </a>
            <ExtentTag of={printing} />
          </li>
        ))}
      </ul>
      <a href={workOfPoem(work, poem)}>Compare the {plural(others.length + 1, "printing")}</a>
    </section>
  );
}
