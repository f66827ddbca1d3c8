import type { Project } from "../api/types";

export interface TabProps {
  project: Project;
}
