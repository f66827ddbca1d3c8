import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { ProjectActivity } from "../activity/tabs";
import { AdjudicationTab } from "../adjudication/AdjudicationTab";
import { AgreementTab } from "../agreement/AgreementTab";
import { projectQuery } from "../api/queries";
import { BatchesTab } from "../batches/BatchesTab";
import { GuidelinesTab } from "../guidelines/GuidelinesTab";
import { kindOf } from "../kinds/registry";
import { siteUrl } from "../paths";
import { ReleasesTab } from "../releases/ReleasesTab";
import { Shell } from "../ui/Shell";
import { Empty, Loaded } from "../ui/states";
import { AnswerList } from "../workbench/AnswerList";
import { Export } from "./Export";
import { LabelLink } from "./MyWork";
import { NextStep } from "./NextStep";
import { Overview } from "./Overview";
import { People } from "./People";
import { ProjectNav } from "./ProjectNav";
import { Settings } from "./Settings";
import { type Tab, type TabProps, tabsFor } from "./tabs";

function Answers({ project }: TabProps): VNode {
  return (
    <AnswerList
      project={project}
      mine={false}
      opener={({ page }, content) => (
        <a class="entry" href={siteUrl(`books/${page.book.id}/pages/${page.index}`)} target="_blank">
          {content}
        </a>
      )}
    />
  );
}

const COMMON_TABS: Tab[] = [
  { group: "overview", path: "", name: "Overview", Content: Overview },
  {
    group: "setup",
    path: "guidelines",
    name: "Guidelines",
    Content: GuidelinesTab,
    roles: ["admin", "researcher", "annotator"],
  },
  { group: "setup", path: "people", name: "People", Content: People, roles: ["admin"] },
  { group: "setup", path: "settings", name: "Settings", Content: Settings, roles: ["admin"] },
  { group: "label", path: "batches", name: "Batches", Content: BatchesTab },
  { group: "label", path: "answers", name: "Answers", Content: Answers },
  { group: "review", path: "agreement", name: "Agreement", Content: AgreementTab },
  { group: "review", path: "adjudication", name: "Adjudication", Content: AdjudicationTab },
  { group: "publish", path: "releases", name: "Releases", Content: ReleasesTab },
  { group: "publish", path: "export", name: "Export", Content: Export },
  { group: "activity", path: "activity", name: "Activity", Content: ProjectActivity, roles: ["admin"] },
];

function NoSuchTab({ project }: TabProps): VNode {
  if (project.my_role !== "annotator") {
    return (
      <Empty title="Nothing to see here">
        <p>This project has no such page, or it is for admins only. Choose one above.</p>
      </Empty>
    );
  }
  return (
    <Empty title="Nothing to see here">
      <p>Results are hidden from annotators, so that each works independently.</p>
      <a href={siteUrl(`projects/${project.id}/guidelines`)}>Read the guidelines</a>
    </Empty>
  );
}

function ProjectTabs({ project, path }: TabProps & { path: string }): VNode {
  const kind = kindOf(project);
  const isShown = (tab: Tab): boolean => tab.path === path || (tab.isListed?.(project) ?? true);
  const tabs = tabsFor(project.my_role, [...COMMON_TABS, ...kind.tabs]).filter(isShown);
  const current = tabs.find((tab) => tab.path === path);
  const Content = current?.Content ?? NoSuchTab;
  return (
    <>
      <header class="heading">
        <h1 dir="auto">{project.name}</h1>
        <LabelLink project={project} />
      </header>
      {tabs.length > 1 && <ProjectNav project={project.id} tabs={tabs} current={current} />}
      {current?.group === "overview" && project.my_role === "admin" && (
        <NextStep project={project} addItems={kind.items.howToAdd(project)} />
      )}
      <Content project={project} />
    </>
  );
}

export function ProjectScreen({ id, tab }: { id: number; tab: string }): VNode {
  const found = useQuery(projectQuery(id));
  return (
    <Shell title={found.data?.name ?? "Project"}>
      <Loaded from={found}>{(project) => <ProjectTabs project={project} path={tab} />}</Loaded>
    </Shell>
  );
}
