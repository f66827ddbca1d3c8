import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Label, Page, Words } from "../../../api/types";
import { highlightsOf } from "./details/relations";
import { type Entities, NO_ENTITIES } from "./details/wording";
import { Geometry } from "./geometry";
import { useMovement } from "./movement";
import type { Extent } from "./pageText";
import { ScanPane } from "./ScanPane";
import { type Mark, SpanEditor } from "./spanEditor";
import { TextPane } from "./TextPane";
import { hasPicture } from "../../../pages/words";

interface Props {
  page: Page;
  words: Words;
  editor: SpanEditor;
  labels: Label[];
  /** Those that the spans are linked to. */
  entities?: Entities;
  /** The span that a new relation starts from, while its target is being chosen. */
  source?: Mark;
  zoomed: boolean;
  /** The arrows move the selection. */
  moving?: boolean;
  onLines?: () => void;
}

/** The scan beside its text. What is pointed at in one is highlighted in the other. */
export function Panes(props: Props): VNode {
  const { page, words, editor, labels, entities = NO_ENTITIES, source, zoomed, moving = true, onLines } = props;
  const [pointed, onPoint] = useState<Extent>();
  const geometry = useRef<Geometry>(undefined);
  useMovement(editor, geometry, moving);
  const marks = editor.marks.value;
  const active = editor.active.value;
  const highlights = useMemo(() => highlightsOf(marks, active, source), [marks, active, source]);
  const both = { editor, labels, highlights, pointed, onPoint };
  return (
    <>
      {hasPicture(page, words) && <ScanPane {...both} page={page} linked={!words.boxes_made_up} zoomed={zoomed} />}
      <TextPane {...both} entities={entities} onLines={() => onLines?.()} geometry={geometry} />
    </>
  );
}
