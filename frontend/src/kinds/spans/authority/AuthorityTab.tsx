import { keepPreviousData, useMutation, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { downloadFile } from "../../../api/download";
import { messageOf } from "../../../api/errors";
import { apiQuery } from "../../../api/queries";
import { refresh } from "../../../api/queryClient";
import { count } from "../../../format";
import { siteUrl } from "../../../paths";
import type { TabProps } from "../../../project/tabs";
import { Choice } from "../../../ui/forms";
import { Key, KeyHelp, type Shortcut, useShortcuts } from "../../../ui/keys";
import { Pager, PER_SCREEN } from "../../../ui/Pager";
import { SearchBox } from "../../../ui/SearchBox";
import { Empty, Loaded, Problem } from "../../../ui/states";
import { useUrlParams } from "../../../ui/urlParams";
import { EntityCard } from "./EntityCard";
import { EntityDialog } from "./EntityDialog";
import { EntityTable } from "./EntityTable";
import { ImportDialog } from "./ImportDialog";
import { MergeDialog } from "./MergeDialog";
import { OutsideDialog } from "./OutsideDialog";
import { AUTHORITY, deleteEntity, type Entity, type Outcome, shareEntities, undoOperation } from "./requests";
import { SplitDialog } from "./SplitDialog";

/** A dialog keeps its entity, whatever happens to the list behind it. */
type OpenDialog =
  { name: "new" | "import" | "help" } | { name: "edit" | "outside" | "merge" | "split"; entity: Entity };

const ENTITY_DIALOGS = { outside: OutsideDialog, merge: MergeDialog, split: SplitDialog };

function Buttons({ of }: { of: Shortcut[] }): VNode {
  return (
    <div class="row">
      {of.map(({ key, does, run }) => (
        <button key={key} aria-keyshortcuts={key} onClick={(event) => event.detail < 2 && run()}>
          {does} <Key name={key} />
        </button>
      ))}
    </div>
  );
}

function NoEntities({ isFiltered }: { isFiltered: boolean }): VNode {
  if (isFiltered) return <Empty title="No entity matches" />;
  return (
    <Empty title="No entities yet">
      <p>
        An entity is a person, place or thing that spans are linked to, so that “Lizzy” and “Miss Bennet” count as one.
        An admin can add some or import a list, and annotators can make them while they label.
      </p>
    </Empty>
  );
}

export function AuthorityTab({ project }: TabProps): VNode {
  const [urlParams, setUrlParams] = useUrlParams();
  const [dialog, setDialog] = useState<OpenDialog>();
  const [outcome, setOutcome] = useState<Outcome>();
  const offset = Number(urlParams.from) || 0;
  const filter = { q: urlParams.q ?? "", unshared: Boolean(urlParams.unshared) };
  const query = { ...filter, blind: !urlParams.all, offset, limit: PER_SCREEN };
  const found = useQuery({
    ...apiQuery(AUTHORITY, { params: { path: { project_id: project.id }, query } }),
    placeholderData: keepPreviousData,
  });
  const { entities = [], unshared = 0, blind = true } = found.data ?? {};
  // The result of a change stays open, even if it is on another screen of the list.
  const open = [...entities, outcome?.entity].find((each) => String(each?.id) === urlParams.entity) ?? entities[0];
  const narrow = (changes: Record<string, string>): void => setUrlParams({ from: "", entity: "", ...changes });
  const show = (entity: Entity | undefined): void => entity && setUrlParams({ entity: String(entity.id) });
  const close = (): void => setDialog(undefined);

  const action = useMutation({ mutationFn: (work: () => Promise<unknown>) => work() });
  function finish(done: Outcome): void {
    setOutcome(done);
    close();
    show(done.entity ?? undefined);
    refresh();
  }
  function command(key: string, does: string, work: () => Promise<unknown>): Shortcut {
    return { key, does, run: () => action.isPending || action.mutate(work) };
  }
  const change = (key: string, does: string, work: () => Promise<Outcome>): Shortcut =>
    command(key, does, () => work().then(finish));
  function opener(key: string, does: string, opened: OpenDialog): Shortcut {
    function run(): void {
      action.reset();
      setDialog(opened);
    }
    return { key, does, run };
  }

  const isAdmin = project.my_role === "admin";
  const exported = siteUrl(`api/projects/${project.id}/authority/export/?only_shared=${blind}`);
  const ofList = [command("x", "Export", () => downloadFile(exported))];
  if (isAdmin) ofList.unshift(opener("n", "New entity", { name: "new" }), opener("i", "Import", { name: "import" }));
  if (isAdmin && unshared && filter.unshared)
    ofList.push(change("a", `Share all ${count(unshared)}`, () => shareEntities(project.id)));
  const ofEntity: Shortcut[] = [];
  // While others' work is hidden, an unshared entity is shown in the admin's own words, and may be more than it seems.
  if (isAdmin && open && (open.shared || !blind)) {
    ofEntity.push(
      opener("e", "Edit", { name: "edit", entity: open }),
      opener("l", "Look up", { name: "outside", entity: open }),
      opener("m", "Merge", { name: "merge", entity: open }),
    );
    if (!blind) ofEntity.push(opener("s", "Split", { name: "split", entity: open }));
    if (!open.shared || open.unshared_aliases.length)
      ofEntity.push(change("h", "Share", () => shareEntities(project.id, open)));
    ofEntity.push(change("Delete", "Delete", () => deleteEntity(project.id, open)));
  }
  const operation = outcome?.operation;
  const undo = operation ? [change("u", "Undo", () => undoOperation(project.id, operation))] : [];
  const place = entities.findIndex(({ id }) => id === open?.id);
  const shortcuts = [
    { key: "/", does: "Search", run: () => document.querySelector<HTMLElement>(".authority .search")?.focus() },
    { key: "j", does: "Next entity", run: () => show(entities[place + 1]) },
    { key: "k", does: "Previous entity", run: () => show(entities[place - 1]) },
    ...ofList,
    ...ofEntity,
    ...undo,
  ];
  useShortcuts([...shortcuts, opener("?", "List the keys", { name: "help" })]);

  function openDialog(opened: OpenDialog): VNode {
    const props = { onDone: finish, onClose: close };
    if (!("entity" in opened)) {
      if (opened.name === "new") return <EntityDialog project={project} {...props} />;
      if (opened.name === "import") return <ImportDialog project={project.id} {...props} />;
      return <KeyHelp shortcuts={shortcuts} hint="Tab and Enter reach everything else." onClose={close} />;
    }
    if (opened.name === "edit") return <EntityDialog project={project} entity={opened.entity} {...props} />;
    const Content = ENTITY_DIALOGS[opened.name];
    return <Content project={project.id} entity={opened.entity} blind={blind} {...props} />;
  }

  return (
    <Loaded from={found}>
      {({ total }) => (
        <>
          <div class="heading authority">
            <div class="row">
              <SearchBox name="Find a name, alias or id" words={filter.q} onChange={(q) => narrow({ q })} />
              {(unshared > 0 || filter.unshared) && (
                <Choice checked={filter.unshared} onChange={() => narrow({ unshared: filter.unshared ? "" : "yes" })}>
                  Only unshared ({count(unshared)})
                </Choice>
              )}
            </div>
            <Buttons of={ofList} />
          </div>
          {blind && (
            <p class="notice warning" role="status">
              <span>
                What others have made and linked is hidden, because you may still label their pages yourself. If you
                look, your later answers to those pages may be left out of agreement.
              </span>
              <button onClick={() => narrow({ all: "yes" })}>Show it</button>
            </p>
          )}
          <div class="authority-outcome">
            <Problem message={messageOf(action.error)} />
            {outcome && !action.error && (
              <div class="notice good" role="status">
                <span dir="auto">{outcome.words}</span>
                <Buttons of={undo} />
              </div>
            )}
          </div>
          {open ? (
            <div class="columns authority-columns">
              <section class="card" aria-label="Entities">
                <EntityTable entities={entities} total={total} open={open} onOpen={show} />
                <Pager offset={offset} total={total} onChange={(to) => narrow({ from: String(to) })} />
              </section>
              <EntityCard project={project.id} entity={open} blind={blind}>
                <Buttons of={ofEntity} />
              </EntityCard>
            </div>
          ) : (
            <NoEntities isFiltered={Boolean(filter.q || filter.unshared || offset)} />
          )}
          {dialog && openDialog(dialog)}
        </>
      )}
    </Loaded>
  );
}
