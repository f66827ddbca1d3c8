import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { ProjectActivity } from "../activity/tabs";
import { DocketTab } from "../adjudication/DocketTab";
import { AgreementTab } from "../agreement/AgreementTab";
import { projectQuery } from "../api/queries";
import type { Role } from "../api/types";
import { BatchesTab } from "../batches/BatchesTab";
import { EntityModelsTab } from "../entities/EntityModelsTab";
import { NamesTab } from "../entities/NamesTab";
import { EstimatesTab } from "../estimates/EstimatesTab";
import { GuidelinesTab } from "../guidelines/GuidelinesTab";
import { LeaderboardTab } from "../judging/LeaderboardTab";
import { PoolTab } from "../judging/PoolTab";
import { at } from "../paths";
import { ReleasesTab } from "../releases/ReleasesTab";
import { NavLink, Shell } from "../ui/Shell";
import { Empty, Loaded } from "../ui/states";
import { AnswerList } from "../workbench/AnswerList";
import { Export } from "./Export";
import { ImportAnswers } from "./ImportAnswers";
import { ModelTab } from "./ModelTab";
import { LabelLink } from "./MyWork";
import { Overview } from "./Overview";
import { People } from "./People";
import { Settings } from "./Settings";
import type { TabProps } from "./tabs";

function Answers({ project }: TabProps): VNode {
  return (
    <AnswerList
      project={project}
      mine={false}
      opener={({ page }, content) => (
        <a class="entry" href={at(`books/${page.book.id}/pages/${page.index}`)} target="_blank">
          {content}
        </a>
      )}
    />
  );
}

const ADMINS: Role[] = ["admin"];
const READERS: Role[] = [...ADMINS, "researcher"];

const TABS = [
  { path: "", name: "Overview", Content: Overview, roles: READERS },
  { path: "queries", name: "Queries", Content: PoolTab, roles: READERS, kinds: ["relevance"] },
  { path: "guidelines", name: "Guidelines", Content: GuidelinesTab, roles: [...READERS, "annotator"] },
  { path: "batches", name: "Batches", Content: BatchesTab, roles: READERS },
  { path: "answers", name: "Answers", Content: Answers, roles: READERS },
  { path: "agreement", name: "Agreement", Content: AgreementTab, roles: READERS },
  { path: "adjudication", name: "Adjudication", Content: DocketTab, roles: READERS },
  { path: "model", name: "Model", Content: ModelTab, roles: READERS, kinds: ["page"] },
  { path: "model", name: "Models", Content: EntityModelsTab, roles: READERS, kinds: ["span"] },
  { path: "names", name: "Names", Content: NamesTab, roles: READERS, kinds: ["span"] },
  { path: "estimates", name: "Estimates", Content: EstimatesTab, roles: READERS, kinds: ["page"] },
  { path: "leaderboard", name: "Leaderboard", Content: LeaderboardTab, roles: READERS, kinds: ["relevance"] },
  { path: "releases", name: "Releases", Content: ReleasesTab, roles: READERS },
  { path: "import", name: "Import", Content: ImportAnswers, roles: ADMINS, kinds: ["page", "span"] },
  { path: "export", name: "Export", Content: Export, roles: READERS },
  { path: "activity", name: "Activity", Content: ProjectActivity, roles: ADMINS },
  { path: "people", name: "People", Content: People, roles: ADMINS },
  { path: "settings", name: "Settings", Content: Settings, roles: ADMINS },
];

export function ProjectScreen({ id, tab }: { id: number; tab: string }): VNode {
  const found = useQuery(projectQuery(id));
  const role = found.data?.my_role;
  const tabs = TABS.filter(
    ({ roles, kinds }) => role && roles.includes(role) && (!kinds || kinds.includes(found.data!.kind)),
  );
  const Content = tabs.find(({ path }) => path === tab)?.Content;
  return (
    <Shell title={found.data?.name ?? "Project"}>
      <Loaded from={found}>
        {(project) => (
          <>
            <header class="heading">
              <h1>{project.name}</h1>
              <LabelLink project={project} />
            </header>
            <nav class="tabs" aria-label="Project">
              {tabs.map(({ path, name }) => (
                <NavLink key={path} to={`projects/${id}/${path}`}>
                  {name}
                </NavLink>
              ))}
            </nav>
            {Content ? (
              <Content project={project} />
            ) : (
              <Empty title="Nothing to see here">
                <p>
                  {role === "annotator"
                    ? "Results are hidden from annotators, so that each judges alone."
                    : "Choose a tab."}
                </p>
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </Shell>
  );
}
