import type { VNode } from "preact";
import { siteUrl } from "../paths";
import { groupTabs, type Tab } from "./tabs";

interface Props {
  project: number;
  tabs: Tab[];
  current: Tab | undefined;
}

/** The stages of the work, and under them the tabs of the stage that is open. */
export function ProjectNav({ project, tabs, current }: Props): VNode {
  const addressOf = (tab: Tab): string => siteUrl(`projects/${project}/${tab.path}`);
  const groups = groupTabs(tabs);
  const open = groups.find((group) => group.tabs.some((tab) => tab === current));
  const hasSecondRow = open !== undefined && open.name !== current?.name;
  const currentGroupMark = hasSecondRow ? "true" : "page";
  return (
    <nav class="project-nav" aria-label="Project">
      <ul class="tab-groups">
        {groups.map((group) => (
          <li key={group.name} data-group={group.tabs[0].group}>
            <a
              href={addressOf(group.tabs[0])}
              title={group.tabs.length > 1 ? group.tabs.map(({ name }) => name).join(", ") : undefined}
              aria-current={group === open ? currentGroupMark : undefined}
            >
              {group.name}
            </a>
          </li>
        ))}
      </ul>
      {hasSecondRow && (
        <ul class="group-tabs">
          {open.tabs.map((tab) => (
            <li key={tab.path}>
              <a href={addressOf(tab)} aria-current={tab === current ? "page" : undefined}>
                {tab.name}
              </a>
            </li>
          ))}
        </ul>
      )}
    </nav>
  );
}
