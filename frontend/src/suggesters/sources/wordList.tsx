import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../../api/queries";
import { ONLY_WHEN_ASKED } from "../../api/queryClient";
import type { Label } from "../../api/types";
import { Choice, Field } from "../../ui/forms";
import { Loaded } from "../../ui/states";
import { Switch } from "../../ui/Switch";
import { inSuggester, type SuggesterProps } from "../requests";
import { type FieldsProps, settingOf, type SourceForm } from "./sourceForm";

/** A longer list would make its text box slow, so it opens only when asked for. */
const MOST_ENTRIES_SHOWN = 5000;
const PATTERNS = "Between slashes, it is a regular expression: /1[5-9]\\d\\d/ finds years.";

interface EntriesProps {
  hint: string;
  stored?: string;
  example?: string;
}

/** The list is sent only if it was edited, since a new list makes the suggester read its pages again. */
function Entries({ hint, stored = "", example }: EntriesProps): VNode {
  const [edited, setEdited] = useState(false);
  return (
    <Field label="Words and patterns" hint={`${hint} ${PATTERNS}`}>
      <textarea
        name={edited ? "text" : undefined}
        rows={5}
        required
        spellcheck={false}
        dir="auto"
        placeholder={example}
        defaultValue={stored}
        onInput={() => setEdited(true)}
      />
    </Field>
  );
}

function StoredEntries(props: SuggesterProps & { hint: string }): VNode {
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/suggesters/{suggester_id}/words/", inSuggester(props)),
    meta: ONLY_WHEN_ASKED,
  });
  return <Loaded from={found}>{({ text }) => <Entries hint={props.hint} stored={text} />}</Loaded>;
}

function WordListFields({ project, suggester }: FieldsProps): VNode {
  const isLong = (suggester?.entries ?? 0) > MOST_ENTRIES_SHOWN;
  const [way, setWay] = useState<"typed" | "file">(isLong ? "file" : "typed");
  const [hasTyped, setHasTyped] = useState(!isLong);
  const labels = project.labels.filter(({ archived }) => !archived).map(({ name }) => name);
  const present = settingOf(suggester, "label", "");
  const offered = [...new Set(["", ...labels, present])];
  const [label, setLabel] = useState(present);
  const hint = label
    ? "Write a word or a name on each line."
    : "On each line, write a word or a name, a comma, and its label.";
  const example = label ? "Helen of Troy" : `Helen of Troy, ${labels[0] ?? "PER"}`;
  function choose(chosen: typeof way): void {
    setWay(chosen);
    setHasTyped(true);
  }
  return (
    <>
      <Switch
        name="The list"
        options={[
          ["typed", suggester ? "Edit it" : "Type it"],
          ["file", "Upload a file"],
        ]}
        value={way}
        onChange={choose}
      />
      {/* It stays in the form, so that a look at the other way loses no typing. */}
      <fieldset hidden={way !== "typed"} disabled={way !== "typed"}>
        {!suggester && <Entries hint={hint} example={example} />}
        {suggester && hasTyped && <StoredEntries project={project} suggester={suggester} hint={hint} />}
      </fieldset>
      {way === "file" && (
        <Field
          label={suggester ? "A file to replace the list" : "The list’s file"}
          hint={`Plain text with a name on each line, or a CSV table of names and labels. ${PATTERNS}`}
        >
          <input name="file" type="file" required={!suggester} />
        </Field>
      )}
      <Field label="Label">
        <select name="label" value={label} onChange={(event) => setLabel(event.currentTarget.value)}>
          {offered.map((name) => (
            <option key={name} value={name}>
              {name ? `All are ${name}` : "Each entry has its own"}
            </option>
          ))}
        </select>
      </Field>
      <div class="columns">
        <Choice name="tolerance" defaultChecked={settingOf(suggester, "tolerance", false)}>
          Allow for OCR errors <small class="below">Then “Hornèr” counts as “Homer”.</small>
        </Choice>
        <Choice name="match_case" defaultChecked={settingOf(suggester, "match_case", true)}>
          Match capitals <small class="below">Then “rose” does not count as “Rose”.</small>
        </Choice>
      </div>
    </>
  );
}

/** Where a list has one label, "Helen, PER" is read as a single name, like "Keats, John", and would never be found. */
function checkNoOwnLabels(text: string, labels: Label[]): void {
  const lines = text.split("\n").map((line) => line.trim());
  const labelled = lines.find((line) => labels.some(({ name }) => line.endsWith(`, ${name}`)));
  if (labelled)
    throw new Error(`“${labelled}” has a label of its own. Take it out, or choose “Each entry has its own”.`);
}

export const wordList: SourceForm = {
  about: "Names, phrases and patterns that you type or upload.",
  Fields: WordListFields,
  read({ text, checked, file }, { project }) {
    const settings = { label: text("label"), tolerance: checked("tolerance"), match_case: checked("match_case") };
    const chosen = checked("file") ? file("file") : undefined;
    if (chosen?.name) return { settings, files: [{ path: chosen.name, file: chosen }] };
    if (settings.label) checkNoOwnLabels(text("text"), project.labels);
    return { settings, text: text("text") || undefined };
  },
};
