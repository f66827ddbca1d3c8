import type { Project } from "../api/types";
import { kindOf } from "../kinds/registry";

/** The name of the coarser reading of a project's labels, such as "poetry or not". Empty if there is none. */
export const coarseNameOf = (project: Project): string => kindOf(project).agreement.coarseName?.(project) ?? "";
