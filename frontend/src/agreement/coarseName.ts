import type { AgreementReport, Project } from "../api/types";
import { kindOf } from "../kinds/registry";

/** The name of the coarser reading of a project's labels, such as "poetry or not". Empty if there is none. */
export const coarseNameOf = (project: Project): string => kindOf(project).agreement.coarseName?.(project) ?? "";

/** What the overall figures cover: "all labels" or, if answers have none, such as "all characters". */
export function allCategoriesOf(project: Project, report: AgreementReport): string {
  const { unit } = kindOf(project).agreement;
  return unit && !report.labels.length ? `all ${unit}s` : "all labels";
}
