import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../../../api/queries";
import type { Schemas } from "../../../api/types";
import { plural } from "../../../format";
import { Dialog } from "../../../ui/Dialog";
import { focusFirstInput } from "../../../ui/focus";
import { Choice, Field, Form, type FormValues } from "../../../ui/forms";
import { Loaded } from "../../../ui/states";
import { Switch } from "../../../ui/Switch";
import { EntityChoice } from "./EntityChoice";
import type { EntityDialogProps } from "./MergeDialog";
import { ENTITY, type Entity, onEntity, splitEntity } from "./requests";

type Wording = Schemas["Wording"];
type InBook = Schemas["WordingInBook"];

export const wordingsQuery = (project: number, entity: Entity) =>
  apiQuery(`${ENTITY}wordings/`, onEntity(project, entity));

const toggled = <T,>(list: T[], item: T): T[] =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];

const mentionsIn = (rows: { mentions: number }[]): number => rows.reduce((sum, { mentions }) => sum + mentions, 0);

function booksOf(wordings: Wording[]): InBook[] {
  const books = new Map<number, InBook>();
  for (const each of wordings.flatMap((wording) => wording.books))
    books.set(each.book, { ...each, mentions: each.mentions + (books.get(each.book)?.mentions ?? 0) });
  return [...books.values()];
}

function SplitForm(props: EntityDialogProps & { wordings: Wording[] }): VNode {
  const { project, entity, blind, wordings, onDone, onClose } = props;
  const [ticked, setTicked] = useState<string[]>([]);
  const [booksLeftOut, setBooksLeftOut] = useState<number[]>([]);
  const [target, setTarget] = useState<"new" | "listed">("new");
  const [into, setInto] = useState<Entity>();
  const books = booksOf(wordings.filter(({ words }) => ticked.includes(words)));
  const chosenBooks = books.filter(({ book }) => !booksLeftOut.includes(book));
  const moving = mentionsIn(chosenBooks);

  async function split({ text }: FormValues): Promise<void> {
    if (!moving) throw new Error("Choose the wordings to move, in at least one book.");
    if (target === "listed" && !into) throw new Error("Choose the entity to move them to.");
    const to = target === "new" ? { new: { name: text("name"), note: text("note") } } : { into: into?.id };
    const onlyIn = chosenBooks.length < books.length ? chosenBooks.map(({ book }) => book) : [];
    onDone(await splitEntity(project, entity, { wordings: ticked, books: onlyIn, ...to }));
  }
  return (
    <Form submit={moving ? `Move ${plural(moving, "mention")}` : "Move"} onSubmit={split} onCancel={onClose}>
      <div class="columns" ref={focusFirstInput}>
        <fieldset class="ticks">
          <legend>Wordings that name something else</legend>
          {wordings.map(({ words, mentions }) => (
            <Choice key={words} checked={ticked.includes(words)} onChange={() => setTicked(toggled(ticked, words))}>
              <bdi>{words}</bdi> <small>{mentions}</small>
            </Choice>
          ))}
        </fieldset>
        {books.length > 0 && (
          <fieldset class="ticks">
            <legend>In these books</legend>
            {books.map(({ book, title, mentions }) => (
              <Choice
                key={book}
                checked={!booksLeftOut.includes(book)}
                onChange={() => setBooksLeftOut(toggled(booksLeftOut, book))}
              >
                <cite dir="auto">{title}</cite> <small>{mentions}</small>
              </Choice>
            ))}
          </fieldset>
        )}
      </div>
      <div class="row">
        <Switch
          name="Move them to"
          options={[
            ["new", "To a new entity"],
            ["listed", "To one in the list"],
          ]}
          value={target}
          onChange={setTarget}
        />
      </div>
      {target === "new" ? (
        <div class="columns">
          <Field label="Name">
            <input name="name" required maxLength={200} dir="auto" autocomplete="off" defaultValue={ticked[0]} />
          </Field>
          <Field label="Note">
            <input name="note" maxLength={2000} dir="auto" autocomplete="off" />
          </Field>
        </div>
      ) : (
        <EntityChoice
          project={project}
          blind={blind}
          words={ticked[0] ?? ""}
          except={entity}
          chosen={into}
          onChoose={setInto}
        />
      )}
    </Form>
  );
}

export function SplitDialog(props: EntityDialogProps): VNode {
  const found = useQuery(wordingsQuery(props.project, props.entity));
  return (
    <Dialog title={`Split ${props.entity.name}`} onClose={props.onClose}>
      <Loaded from={found}>
        {(wordings) =>
          wordings.length ? (
            <SplitForm {...props} wordings={wordings} />
          ) : (
            <p class="muted">No span is linked to it yet, so there is nothing to split.</p>
          )
        }
      </Loaded>
    </Dialog>
  );
}
