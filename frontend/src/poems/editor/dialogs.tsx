import type { VNode } from "preact";
import type { Schemas } from "../../api/types";
import { plural, when } from "../../format";
import { Dialog } from "../../ui/Dialog";
import { Field, Form, type FormValues } from "../../ui/forms";
import { nameOf } from "../marks";
import type { EditedPoem, PoemEditing } from "./editing";

interface Props {
  editing: PoemEditing;
  poem: EditedPoem;
  onClose: () => void;
}

function selectOnce(input: HTMLInputElement | null): void {
  input?.select();
}

/** Sends the change. If it is refused, the dialog stays open with what was typed. */
async function submit({ editing, onClose }: Props, correction: Schemas["NewPoemCorrectionRequest"]): Promise<void> {
  if (!(await editing.change(correction))) throw new Error(editing.problem.value);
  onClose();
}

function TextInput({ value }: { value: string }): VNode {
  return <input name="text" dir="auto" maxLength={500} autocomplete="off" defaultValue={value} ref={selectOnce} />;
}

function Untype({
  editing,
  action,
  following,
  onClose,
}: Props & { action: "title" | "author"; following?: number }): VNode {
  const untype = (): Promise<void> => editing.change({ action, text: null, following }).then(onClose);
  return (
    <p>
      <button type="button" class="link" onClick={() => void untype()}>
        Use the {action} that the book gives instead{following ? `, for ${plural(following + 1, "poem")}` : ""}
      </button>
    </p>
  );
}

export function TitleDialog(props: Props): VNode {
  const { poem, onClose } = props;
  return (
    <Dialog title={`The title of “${nameOf(poem)}”`} aside onClose={onClose}>
      <Form submit="Set the title" onSubmit={({ text }) => submit(props, { action: "title", text: text("text") })}>
        <Field label="Title" hint="Leave it empty if the poem has none. To take it from a line, press T on that line.">
          <TextInput value={poem.title} />
        </Field>
      </Form>
      {poem.title_is_typed && <Untype {...props} action="title" />}
    </Dialog>
  );
}

export function AuthorDialog(props: Props & { poemsAfter: number; withFollowing: boolean }): VNode {
  const { poem, poemsAfter, withFollowing, onClose } = props;
  const alike = poem.following_with_its_author;
  const send = ({ text, number }: FormValues): Promise<void> =>
    submit(props, { action: "author", text: text("text"), following: number("following") });
  return (
    <Dialog title={`The author of “${nameOf(poem)}”`} aside onClose={onClose}>
      <Form submit="Set the author" onSubmit={send}>
        <Field label="Author" hint="Leave it empty if the author is not known.">
          <TextInput value={poem.author} />
        </Field>
        <Field
          label="Also for this many following poems"
          hint={
            `${plural(alike, "poem")} in a row after this ${alike === 1 ? "has" : "have"} ` +
            `${poem.author ? "the same author" : "no author"} now. Where another poet begins, set the author again.`
          }
        >
          <input
            class="short"
            name="following"
            type="number"
            min={0}
            max={poemsAfter}
            defaultValue={withFollowing ? alike : 0}
          />
        </Field>
      </Form>
      {poem.author_is_typed && <Untype {...props} action="author" following={withFollowing ? alike : 0} />}
    </Dialog>
  );
}

export function HistoryDialog(props: {
  corrections: Schemas["CorrectionInfo"][];
  onUndo: (correction: Schemas["CorrectionInfo"]) => void;
  onClose: () => void;
}): VNode {
  const { corrections, onUndo, onClose } = props;
  return (
    <Dialog title="Changes on these pages" aside onClose={onClose}>
      {corrections.length === 0 && <p class="muted">Nobody has changed the poems here yet.</p>}
      <ul class="poem-changes">
        {corrections.map((correction) => (
          <li key={`${correction.text?.page_id}/${correction.id}`}>
            <div>
              <p dir="auto">{correction.undone_by ? <s>{correction.summary}</s> : correction.summary}</p>
              <small>
                {correction.by}, {when(correction.created_at)}
                {correction.undone_by && ` · undone by ${correction.undone_by}`}
              </small>
            </div>
            {correction.can_be_undone && <button onClick={() => onUndo(correction)}>Undo</button>}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
