import type { ComponentChildren, VNode } from "preact";
import type { Candidate, Page, Project } from "../api/types";
import { candidateName, titleOf } from "../format";
import { kindOf } from "../kinds/registry";
import { placeOf } from "../pages/places";
import { Thumbnail } from "../ui/Thumbnail";
import { caseAddress, type CaseFilter } from "./caseFilters";

export function CaseLink(props: {
  project: Project;
  page: Page;
  /** Needed where an item is a candidate, and so has an id other than its page's. */
  of?: { item: number; candidate: Candidate | null };
  filter?: CaseFilter;
  /** Added to the address, to say where the case should open. */
  about?: Record<string, string>;
  children: ComponentChildren;
}): VNode {
  const { project, page } = props;
  return (
    <li>
      <a
        class="entry"
        href={
          caseAddress(project.id, props.filter, props.of?.item ?? page.id) +
          (props.about ? `?${new URLSearchParams(props.about)}` : "")
        }
      >
        {kindOf(project).items.hasThumbnail(page) && <Thumbnail image={page.image} />}
        <span class="stack">
          {props.of?.candidate && <span dir="auto">{candidateName(props.of.candidate)}</span>}
          <span>
            <cite dir="auto">{titleOf(page.book)}</cite>, {placeOf(page)}
          </span>
          {props.children}
        </span>
      </a>
    </li>
  );
}
