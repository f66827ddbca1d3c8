import type { VNode } from "preact";
import { OfferSkipped } from "../../batches/OfferSkipped";
import { count, plural } from "../../format";
import { Figure } from "../../ui/Figure";
import { AGREEMENT_FILE } from "../shared/exports";
import { FromCollections } from "../shared/FromCollections";
import { ProgressFigures } from "../shared/overview";
import { FIXED_LABELS, PAGE_ITEMS, WHOLE_ANSWERS } from "../shared/parts";
import type { OverviewProps, TaskKind } from "../taskKind";
import { ApplyTab } from "./ApplyTab";
import { linesIn } from "./lines";
import { TranscriptionAdjudication } from "./TranscriptionAdjudication";
import { TranscriptionPractice } from "./TranscriptionPractice";
import { startsEmpty, TranscriptionWorkbench } from "./TranscriptionWorkbench";

function TranscriptionOverview({ project, progress }: OverviewProps): VNode {
  return (
    <>
      <ProgressFigures project={project} progress={progress}>
        <Figure name="Disputed" value={count(progress.disputed)} note="pages that people typed differently" />
      </ProgressFigures>
      <section class="card narrow">
        <h2>Transcription</h2>
        <p>
          People start from {startsEmpty(project) ? "empty lines" : "the OCR’s text"}, and do not see each other’s work.
        </p>
        {progress.awaiting_second > 0 && (
          <small>Waiting for another annotator: {plural(progress.awaiting_second, "page")}.</small>
        )}
        {progress.skipped > 0 && project.my_role === "admin" && <OfferSkipped project={project} />}
      </section>
    </>
  );
}

const DOUBLE_KEYED = { overlapShare: 1, SourceFields: FromCollections };

/** The text of each line of a page. */
export const transcriptionKind: TaskKind = {
  items: PAGE_ITEMS,
  templates: [
    {
      ...DOUBLE_KEYED,
      name: "transcription",
      title: "Transcription, from the OCR",
      about: "People correct each line of the OCR. It is quick, but two people may overlook the same error.",
    },
    {
      ...DOUBLE_KEYED,
      name: "transcription-empty",
      title: "Transcription, from empty lines",
      about: "People type each line from the scan. It is slower, and the OCR cannot sway them.",
    },
  ],
  Workbench: TranscriptionWorkbench,
  PracticeResult: TranscriptionPractice,
  Adjudication: TranscriptionAdjudication,
  summarise: (answer) => plural(linesIn(answer)?.filter(Boolean).length ?? 0, "line"),
  agreement: { ...WHOLE_ANSWERS, unit: "character", listsConfusions: true },
  labels: FIXED_LABELS,
  Overview: TranscriptionOverview,
  Settings: null,
  tabs: [{ path: "apply", name: "Apply to the text", group: "publish", Content: ApplyTab, roles: ["admin"] }],
  screens: [],
  exports: [
    {
      name: "transcriptions.jsonl",
      title: "Everyone’s transcriptions",
      about:
        "One row for each answer: book, leaf, its lines, the version of the text that it was made on, and its annotator.",
    },
    {
      name: "settled.jsonl",
      title: "Settled transcriptions",
      about: "One row for each page that was agreed or decided, with a box for each word.",
    },
    {
      name: "page-xml.zip",
      title: "PAGE XML",
      about: "The settled pages: a folder for each book, and a file for each leaf.",
    },
    { name: "alto.zip", title: "ALTO", about: "The same pages, as ALTO 4." },
    AGREEMENT_FILE,
  ],
  releaseFormats: { "page-xml": "PAGE XML", alto: "ALTO" },
};
