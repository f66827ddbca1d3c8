import type { Project } from "../api/types";
import { lineRoleKind } from "./lineRoles";
import { pageLabelKind } from "./pageLabels";
import { preferenceKind } from "./preference";
import { relevanceKind } from "./relevance";
import { spanKind } from "./spans";
import type { TaskKind } from "./taskKind";
import { transcriptionKind } from "./transcription";

/** Every task kind, by its name in the API. A kind that the API has and this table lacks does not compile. */
export const KINDS: Record<Project["kind"], TaskKind> = {
  page: pageLabelKind,
  span: spanKind,
  relevance: relevanceKind,
  preference: preferenceKind,
  "line-roles": lineRoleKind,
  transcription: transcriptionKind,
};
