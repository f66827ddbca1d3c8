import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Page, Project } from "../../../../api/types";
import type { Shortcut } from "../../../../ui/keys";
import type { Mark, SpanEditor } from "../spanEditor";
import type { OtherPages } from "./bookLinking";
import { useEntities } from "./entities";
import { Linker } from "./linker";
import { type DetailDialogs, inUse } from "./loading";
import type { Entities } from "./wording";

type Tool = "link" | "alike" | "attributes" | "relation";

interface Props {
  project: Project;
  page: Page;
  editor: SpanEditor;
  dialogs: DetailDialogs | undefined;
  showMessage: (message: string) => void;
  /** Links that are on screen, besides those of the editor's spans. */
  otherLinks?: (string | undefined)[];
  /** Only in the gold are the entities offered that others have made, and that have not been shared. */
  editing: "answer" | "gold";
  otherPages?: OtherPages;
}

export interface DetailTools {
  /** None is a letter or a digit, since labels have those. */
  keys: Shortcut[];
  /** A sentence or two for the help. */
  help: string;
  entities: Entities;
  /** The span that a new relation starts from, while its target is being chosen. */
  source: Mark | undefined;
  /** The tool that is open. It goes inside the panes' frame. */
  tool: VNode | undefined;
  /** Ask this before saving the page. */
  mustWait: () => boolean;
}

const RELATION_HELP =
  " For a relation, choose its target with J and K and press Enter, or click it. Delete removes the relation instead.";

/** The keys and dialogs that give the active span a link, attributes and relations, as far as the project has them. */
export function useDetails(props: Props): DetailTools {
  const { project, page, editor, dialogs, showMessage, otherLinks = [], editing, otherPages } = props;
  const [open, setOpen] = useState<{ tool: Tool; id: number }>();
  const marks = editor.marks.value;
  const { entities, learn } = useEntities(project.id, [...marks.map(({ link }) => link), ...otherLinks]);
  const linker = useMemo(() => new Linker(editor, learn, showMessage), [editor, learn, showMessage]);
  const mark = open && marks.find(({ id }) => id === open.id);
  if (open && !mark) setOpen(undefined); // It was deleted, perhaps in another tab.
  const onClose = (): void => setOpen(undefined);

  function begin(tool: Tool): void {
    const chosen = editor.markAtSelection();
    if (!chosen) return showMessage("Choose a span first, or give these words a label.");
    editor.activate(chosen);
    if (tool === "alike" && !chosen.link) return showMessage("Link this span first, with the key -.");
    if (tool === "relation" && editor.marks.value.length < 2) return showMessage("A relation needs a second span.");
    if (tool === "relation") editor.step(1);
    setOpen({ tool, id: chosen.id });
  }

  const keys: Shortcut[] = [];
  if (project.links_spans) {
    keys.push({ key: "-", does: "Link", run: () => begin("link") });
    keys.push({ key: "_", does: "Link alike", run: () => linker.mustWait() || begin("alike") });
  }
  if (inUse(project.attributes)) keys.push({ key: ":", does: "Attributes", run: () => begin("attributes") });
  if (inUse(project.relation_labels)) keys.push({ key: ">", does: "Relation", run: () => begin("relation") });

  function openTool(): VNode | undefined {
    if (!dialogs || !mark) return undefined;
    const { AttributeDialog, LinkAlikeDialog, LinkDialog, Relating } = dialogs;
    const shared = { editor, onClose };
    const linking = { ...shared, mark, entities };
    switch (open.tool) {
      case "link":
        return (
          <LinkDialog {...linking} project={project} page={page.id} blind={editing === "answer"} linker={linker} />
        );
      case "alike":
        return (
          <LinkAlikeDialog
            {...linking}
            project={project.id}
            otherPages={otherPages}
            ticksNewSpans={editing === "answer"}
            showMessage={showMessage}
          />
        );
      case "attributes":
        return <AttributeDialog {...shared} mark={mark} attributes={project.attributes} />;
      case "relation":
        return <Relating {...shared} source={mark} labels={project.relation_labels} showMessage={showMessage} />;
    }
  }

  return {
    keys,
    help: inUse(project.relation_labels) ? RELATION_HELP : "",
    entities,
    source: open?.tool === "relation" ? mark : undefined,
    tool: openTool(),
    mustWait: () => linker.mustWait(),
  };
}
