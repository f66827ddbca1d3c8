import { skipToken, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api, call } from "../../../../api/client";
import { problemOf } from "../../../../api/errors";
import type { Excerpt, Schemas } from "../../../../api/types";
import { count, plural } from "../../../../format";
import { placeOf } from "../../../../pages/places";
import { Dialog } from "../../../../ui/Dialog";
import { Choice, Form } from "../../../../ui/forms";
import { Quoted } from "../../../../ui/Quoted";
import { Problem } from "../../../../ui/states";
import type { Extent } from "../pageText";
import type { Mark, SpanEditor } from "../spanEditor";
import { BookLinking, type OtherPages } from "./bookLinking";
import { useEntities } from "./entities";
import { excerptOf } from "./InContext";
import { marksAlike, titleBefore, unmarkedAlike } from "./likeMentions";
import { submitOnEnter } from "./submitting";
import { type Title, titleAtEnd } from "./titles";
import { type Entities, entityName, quoted } from "./wording";

const LONGEST_WORDS = 200;
const ROWS_AT_ONCE = 200;

interface Mention {
  key: string;
  text: Excerpt;
  /** That it has now. */
  link: string;
  remark: string;
  /** That stands just before it. */
  title: Title | undefined;
  /** Linking it would add a span. */
  isNew?: boolean;
}

type OnPage = Mention & { place: Extent };

type Elsewhere = Mention & { found: Schemas["LikeMention"] };

function mentionsOnPage(editor: SpanEditor, mark: Mark): OnPage[] {
  const mention = (place: Extent, link: string, remark: string): OnPage => {
    const text = excerptOf(editor.pageText, place);
    const title = titleBefore(editor.pageText, place);
    return { key: `here/${place.start}/${place.end}`, text, link, remark, title, isNew: remark !== "", place };
  };
  const marked = marksAlike(editor, mark)
    .filter((other) => other.suggested || other.link !== mark.link)
    .map((other) => (other.suggested ? mention(other, "", editor.pendingName) : mention(other, other.link ?? "", "")));
  const unmarked = unmarkedAlike(editor, mark).map((place) => mention(place, "", "not marked yet"));
  return [...marked, ...unmarked].sort((a, b) => a.place.start - b.place.start);
}

function mentionElsewhere(found: Schemas["LikeMention"]): Elsewhere {
  const remark = `${placeOf(found)}${found.in_draft ? ", a draft" : ""}`;
  const { task, start, end, text, link } = found;
  return { key: `${task}/${start}/${end}`, text, link, remark, title: titleAtEnd(text.before), found };
}

interface ListProps {
  title: string;
  mentions: Mention[];
  entities: Entities;
  hasOtherTitle: (mention: Mention) => boolean;
  isChosen: (mention: Mention) => boolean;
  onChoose: (mentions: Mention[], chosen: boolean) => void;
}

function MentionList({ title, mentions, entities, hasOtherTitle, isChosen, onChoose }: ListProps): VNode {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  if (!mentions.length) return <p class="muted">{title}: none to link.</p>;
  return (
    <fieldset class="like-mentions">
      <legend>
        <Choice
          checked={mentions.every(isChosen)}
          indeterminate={mentions.some(isChosen) && !mentions.every(isChosen)}
          onChange={(event) => onChoose(mentions, event.currentTarget.checked)}
        >
          {title} <small>{count(mentions.length)}</small>
        </Choice>
      </legend>
      {mentions.slice(0, shown).map((mention) => (
        <Choice
          key={mention.key}
          checked={isChosen(mention)}
          onChange={(event) => onChoose([mention], event.currentTarget.checked)}
        >
          <Quoted text={mention.text} /> {mention.remark && <span class="tag">{mention.remark}</span>}{" "}
          {hasOtherTitle(mention) && <span class="tag queued">{mention.title ? "another title" : "no title"}</span>}{" "}
          {mention.link && <span class="tag queued">now {entityName(mention.link, entities)}</span>}
        </Choice>
      ))}
      {mentions.length > shown && (
        <button type="button" class="link" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          Show more of the other {count(mentions.length - shown)}
        </button>
      )}
    </fieldset>
  );
}

interface Props {
  project: number;
  editor: SpanEditor;
  mark: Mark;
  entities: Entities;
  /** Without them, only this page is searched. */
  otherPages: OtherPages | undefined;
  /** Whether the mentions that are not spans yet are ticked from the start. */
  ticksNewSpans: boolean;
  showMessage: (message: string) => void;
  onClose: () => void;
}

/** Lists the mentions that are like a span, and gives its link to those that are ticked. */
export function LinkAlikeDialog(props: Props): VNode {
  const { project, editor, mark, entities, otherPages, ticksNewSpans, showMessage, onClose } = props;
  const [ticks, setTicks] = useState<ReadonlyMap<string, boolean>>(new Map());
  const title = titleBefore(editor.pageText, mark);
  // Suggestions go by the span's words alone, so Mr. Bennet's link would be suggested for Mrs. Bennet.
  const [remember, setRemember] = useState(!title);
  const link = mark.link ?? "";
  const words = editor.pageText.slice(mark);
  const pages = [...words].length <= LONGEST_WORDS ? otherPages : undefined;
  const query = pages && { task: pages.task, words, label: mark.label, link };
  async function preview(): Promise<Schemas["LikeMentions"]> {
    await pages!.sendWork();
    const params = { path: { project_id: project }, query: query! };
    return call(api.GET("/api/projects/{project_id}/authority/like-mentions/", { params }));
  }
  const found = useQuery({ queryKey: ["like mentions", query], queryFn: query ? preview : skipToken });
  const problem = problemOf(found);
  const waiting = Boolean(query) && !found.data && !problem;
  const onPage = mentionsOnPage(editor, mark);
  const elsewhere = found.data?.mentions.map(mentionElsewhere) ?? [];
  const present = useEntities(
    project,
    [...onPage, ...elsewhere].map((mention) => mention.link),
  );

  const hasOtherTitle = (mention: Mention): boolean => mention.title?.key !== title?.key;
  // A mention that has another link or another title is left alone, unless it is ticked.
  const isChosen = (mention: Mention): boolean =>
    ticks.get(mention.key) ?? (!hasOtherTitle(mention) && (mention.isNew ? ticksNewSpans : !mention.link));
  const onChoose = (mentions: Mention[], chosen: boolean): void =>
    setTicks(new Map([...ticks, ...mentions.map(({ key }) => [key, chosen] as const)]));
  const chosenHere = onPage.filter(isChosen);
  const chosenElsewhere = elsewhere.filter(isChosen);

  async function linkChosen(): Promise<void> {
    if (waiting) return; // Nothing is linked that has not been shown.
    const mentions = chosenElsewhere.map(({ found: { task, start, end, text_version, link } }) => {
      return { task, start, end, text_version, link };
    });
    const asksServer = query && found.data && (mentions.length > 0 || remember);
    const inBook = asksServer
      ? new BookLinking(project, { ...query, mentions, remember }, pages, showMessage)
      : undefined;
    const { linked = 0, left = 0 } = (await inBook?.link()) ?? {};
    editor.linkAlike(
      mark,
      chosenHere.map(({ place }) => place),
      inBook,
    );
    const changed = left ? ` ${count(left)} had been changed meanwhile.` : "";
    showMessage(`${plural(chosenHere.length + linked, "mention")} linked.${changed} U takes it back.`);
    onClose();
  }

  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The dialog opens after this effect, and puts the focus on its first control.
    queueMicrotask(() => frame.current?.querySelector<HTMLElement>("button.primary")?.focus({ preventScroll: true }));
  }, []);
  const total = chosenHere.length + chosenElsewhere.length;
  const submit = !total && remember && found.data ? "Only suggest it" : `Link ${plural(total, "mention")}`;
  const lists = { entities: present.entities, hasOtherTitle, isChosen, onChoose };
  return (
    <Dialog title={`Link every ${quoted(editor.pageText, mark)} to ${entityName(link, entities)}`} onClose={onClose}>
      <div ref={frame} onKeyDown={submitOnEnter}>
        <Form submit={waiting ? "Looking…" : submit} onSubmit={linkChosen}>
          <div class="like-lists">
            <MentionList {...lists} title="On this page" mentions={onPage} />
            {found.data && <MentionList {...lists} title="On your other pages of this book" mentions={elsewhere} />}
            {found.data && found.data.total > elsewhere.length && (
              <small>These are the first of {count(found.data.total)}. Do this again for the rest.</small>
            )}
          </div>
          <Problem message={problem && `${problem} Only this page can be linked now.`} />
          {found.data && (
            <Choice checked={remember} onChange={(event) => setRemember(event.currentTarget.checked)}>
              Suggest this link on the book’s pages that I have yet to answer
              {title && (
                <small class="below">It would also be suggested after other titles than “{title.written}”.</small>
              )}
            </Choice>
          )}
        </Form>
      </div>
    </Dialog>
  );
}
