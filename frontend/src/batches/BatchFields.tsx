import type { VNode } from "preact";
import type { NewBatch, Project } from "../api/types";
import { kindOf } from "../kinds/registry";
import { Choice, Field, type FormValues, Percent } from "../ui/forms";
import { PeopleChoice } from "./PeopleChoice";

export type Source = NewBatch["source"] | "search";
type PageState = NonNullable<NewBatch["filter"]>["state"];

const MOST_PAGES = 10_000;
const MOST_RESULTS = 1000;

export function batchFrom(source: Source, { text, number, optional, numbers, checked }: FormValues): NewBatch {
  const passMark = optional("pass_mark");
  return {
    name: text("name"),
    source: source === "search" ? "list" : source,
    people: numbers("people"),
    pages: optional("pages"),
    due: text("due") || null,
    list_text: text("list"),
    filter: {
      state: (text("state") || "new") as PageState,
      label: optional("label"),
      book: text("book"),
      text: text("text"),
      query: text("query"),
      from_year: optional("from_year"),
      to_year: optional("to_year"),
    },
    overlap_share: number("overlap") / 100,
    annotators_per_overlap: optional("per_overlap") ?? 2,
    known_share: number("known") / 100,
    pass_mark: passMark === null ? null : passMark / 100,
    for_newcomers: checked("newcomers"),
  };
}

function FilterFields({ project }: { project: Project }): VNode {
  return (
    <div class="columns">
      <Field label="Pages that are">
        <select name="state">
          <option value="new">Not yet handed out</option>
          <option value="labelled">Labelled already</option>
          <option value="skipped">Skipped by all</option>
          <option value="any">In any state</option>
        </select>
      </Field>
      <Field label="With the label">
        <select name="label">
          <option value="">Any, or none</option>
          {project.labels
            .filter((label) => !label.merged_into)
            .map((label) => (
              <option key={label.id} value={label.id}>
                {label.name}
              </option>
            ))}
        </select>
      </Field>
      {!kindOf(project).items.arePages && (
        <Field label="For the query">
          <input name="query" maxLength={500} />
        </Field>
      )}
      <Field label="Title, creator or identifier has">
        <input name="book" maxLength={200} />
      </Field>
      <Field label="Text has">
        <input name="text" maxLength={200} />
      </Field>
      <Field label="From the year">
        <input name="from_year" type="number" min={0} max={9999} />
      </Field>
      <Field label="To the year">
        <input name="to_year" type="number" min={0} max={9999} />
      </Field>
    </div>
  );
}

const HOW_MANY: Partial<Record<Source, string>> = {
  mix: "Each page is chosen when someone reaches it, by the latest model if there is one.",
  search: "The best results are taken. A poem brings all its pages.",
  filter: "Leave it empty for all that match. With a number, they are picked at random.",
  practice: "Leave it empty to use all known answers.",
};

export function BatchFields({ project, source }: { project: Project; source: Source }): VNode {
  const { noun, arePages } = kindOf(project).items;
  const counted = source === "mix" || source === "search";
  const practice = source === "practice";
  return (
    <>
      {source === "filter" && <FilterFields project={project} />}
      {source === "list" && (
        <Field
          label="List of pages"
          hint="A book’s identifier on each line, with a leaf or a range if you wish. Or paste a table with book and leaf columns."
        >
          <textarea
            name="list"
            rows={5}
            required
            spellcheck={false}
            placeholder={"poems00keat 12\npoems00keat 30-45\nodes00gray"}
          />
        </Field>
      )}
      <div class="columns">
        {source !== "list" && (
          <Field
            key={source}
            label={`How many ${source === "search" ? "result" : noun}s`}
            hint={
              source === "mix" && !arePages ? "They are taken from the pool, in its shuffled order." : HOW_MANY[source]
            }
          >
            <input
              name="pages"
              type="number"
              min={1}
              max={source === "search" ? MOST_RESULTS : MOST_PAGES}
              required={counted}
              defaultValue={counted ? 100 : ""}
            />
          </Field>
        )}
        <Field key="due" label="Due">
          <input name="due" type="date" />
        </Field>
        {practice ? (
          <Percent
            key="pass"
            label="Pass mark"
            name="pass_mark"
            value={80}
            hint="People must reach it before they get other work. Leave it empty for no pass mark."
          />
        ) : (
          <>
            <Percent
              label="Overlap"
              name="overlap"
              value={Math.round(project.overlap_share * 100)}
              hint="Pages that go to several people."
            />
            <Field label="People for each of those">
              <input name="per_overlap" type="number" min={2} max={20} defaultValue={2} />
            </Field>
            <Percent
              label="Known answers mixed in"
              name="known"
              value={0}
              hint="Annotators cannot tell which they are. They measure each person’s accuracy."
            />
          </>
        )}
      </div>
      <PeopleChoice project={project.id} legend="For" chosen={({ role }) => role === "annotator"} />
      {practice && (
        <Choice name="newcomers" defaultChecked>
          Also for annotators who join later
        </Choice>
      )}
    </>
  );
}
