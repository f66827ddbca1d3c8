import type { VNode } from "preact";
import type { Span } from "../../../../api/types";
import type { PageText } from "../pageText";
import type { Mark, SpanEditor } from "../spanEditor";
import { relationsWithout, type SeenRelation, relationsOf } from "./relations";
import { attributesInWords, type Entities, entityName, quoted, relationInWords } from "./wording";

function Linked({ link, entities }: { link: string; entities: Entities }): VNode {
  const note = entities.get(link)?.note;
  return (
    <span class="linked" title={note}>
      = <b dir="auto">{entityName(link, entities)}</b> {note && <small dir="auto">{note}</small>}
    </span>
  );
}

/** A span's details on one line. Its offsets are in UTF-16 units. */
export function DetailLine({
  span,
  pageText,
  entities,
}: {
  span: Span;
  pageText: PageText;
  entities: Entities;
}): VNode {
  const relations = (span.relations ?? []).map((relation) => relationInWords(relation, pageText));
  return (
    <>
      {span.link && <Linked link={span.link} entities={entities} />}
      {[...attributesInWords(span), ...relations].map((words, index) => (
        <span key={index} class="detail" dir="auto" title={words}>
          {words}
        </span>
      ))}
    </>
  );
}

function RelationLine({ editor, mark, relation }: { editor: SpanEditor; mark: Mark; relation: SeenRelation }): VNode {
  const { label, outgoing, other } = relation;
  const [source, target] = outgoing ? [mark, other] : [other, mark];
  const words = quoted(editor.pageText, other);
  const goThere = (
    <button class="link" dir="auto" onClick={() => editor.activate(other)}>
      {words}
    </button>
  );
  return (
    <li class="relation-line">
      {!outgoing && goThere}
      <span>
        <bdi>{label}</bdi> →{!outgoing && " this"}
      </span>
      {outgoing && goThere}
      <button
        class="quiet"
        aria-label={`Remove the relation ${label} ${outgoing ? "to" : "from"} ${words}`}
        title="Remove this relation"
        onClick={() => editor.changeMark(source.id, { relations: relationsWithout(source, target, label) })}
      >
        ×
      </button>
    </li>
  );
}

/** The details of the active span, with the relations to it as well as those from it. */
export function DetailList({ editor, entities }: { editor: SpanEditor; entities: Entities }): VNode | null {
  const mark = editor.active.value;
  if (!mark) return null;
  const relations = relationsOf(mark, editor.marks.value);
  const attributes = attributesInWords(mark).join(" · ");
  if (!mark.link && !attributes && !relations.length) return null;
  return (
    <ul class="detail-list" aria-label="Details of the span" aria-live="polite">
      {mark.link && (
        <li>
          <Linked link={mark.link} entities={entities} />
        </li>
      )}
      {attributes && (
        <li dir="auto" title={attributes}>
          ◆ {attributes}
        </li>
      )}
      {relations.map((relation) => (
        <RelationLine
          key={`${relation.outgoing}/${relation.other.id}/${relation.label}`}
          editor={editor}
          mark={mark}
          relation={relation}
        />
      ))}
    </ul>
  );
}
