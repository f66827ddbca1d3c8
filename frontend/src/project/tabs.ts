import type { ComponentType } from "preact";
import type { Project, Role } from "../api/types";

/** The entries of a project's top row, in the order of the work. */
const GROUPS = {
  overview: "Overview",
  setup: "Set up",
  label: "Label",
  review: "Review",
  publish: "Publish",
  activity: "Activity",
};

const DEFAULT_ROLES: Role[] = ["admin", "researcher"];

export interface TabProps {
  project: Project;
}

export interface Tab {
  /** The last part of its address. People bookmark these, so it never changes. */
  path: string;
  name: string;
  group: keyof typeof GROUPS;
  Content: ComponentType<TabProps>;
  /** Who sees it. By default, admins and researchers. */
  roles?: Role[];
  /** Whether the project needs it. If not, it is still reached by its address. */
  isListed?: (project: Project) => boolean;
}

export interface TabGroup {
  name: string;
  tabs: [Tab, ...Tab[]];
}

export const tabsFor = (role: Role, tabs: Tab[]): Tab[] =>
  tabs.filter(({ roles = DEFAULT_ROLES }) => roles.includes(role));

/** Groups that have no tabs are left out. */
export function groupTabs(tabs: Tab[]): TabGroup[] {
  return Object.entries(GROUPS).flatMap(([key, name]): TabGroup[] => {
    const [first, ...others] = tabs.filter(({ group }) => group === key);
    return first ? [{ name, tabs: [first, ...others] }] : [];
  });
}
