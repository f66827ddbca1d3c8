import type { ComponentChildren, VNode } from "preact";
import type { Candidate, Page, Project } from "../api/types";
import { titleOf } from "../format";
import { candidateName } from "../judging/kinds";
import { Thumb } from "../ui/Thumb";
import { address, type Shelf } from "./shelves";

export function CaseLink(props: {
  project: Project;
  page: Page;
  /** In a judging project. */
  of?: { item: number; candidate: Candidate | null };
  shelf?: Shelf;
  about?: Record<string, string>;
  children: ComponentChildren;
}): VNode {
  const { project, page } = props;
  return (
    <li>
      <a
        class="entry"
        href={
          address(project.id, props.shelf, props.of?.item ?? page.id) +
          (props.about ? `?${new URLSearchParams(props.about)}` : "")
        }
      >
        {(project.kind !== "span" || page.has_scan) && <Thumb image={page.image} />}
        <span class="stack">
          {props.of?.candidate && <span dir="auto">{candidateName(props.of.candidate)}</span>}
          <span>
            <cite dir="auto">{titleOf(page.book)}</cite>, leaf&nbsp;{page.leaf}
          </span>
          {props.children}
        </span>
      </a>
    </li>
  );
}
