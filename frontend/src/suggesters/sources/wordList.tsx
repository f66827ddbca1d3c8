import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../../api/queries";
import { ONLY_WHEN_ASKED } from "../../api/queryClient";
import { Choice, Field } from "../../ui/forms";
import { Select } from "../../ui/Select";
import { Loaded } from "../../ui/states";
import { Switch } from "../../ui/Switch";
import { inSuggester, type SuggesterProps } from "../requests";
import { type FieldsProps, settingOf, type SourceForm } from "./sourceForm";

/** A longer list would make its text box slow, so it opens only when asked for. */
const MOST_ENTRIES_SHOWN = 5000;
const HOW = "Write a word or a name on each line. To give it a label, add a comma and the label.";
const PATTERNS = "Between slashes, it is a regular expression: /1[5-9]\\d\\d/ finds years.";

/** The list is sent only if it was edited, since a new list makes the suggester read its pages again. */
function Entries({ stored = "", example }: { stored?: string; example?: string }): VNode {
  const [edited, setEdited] = useState(false);
  return (
    <Field label="Words and patterns" hint={`${HOW} ${PATTERNS}`}>
      <textarea
        name={edited ? "text" : undefined}
        rows={7}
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

function StoredEntries(props: SuggesterProps): VNode {
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/suggesters/{suggester_id}/words/", inSuggester(props)),
    meta: ONLY_WHEN_ASKED,
  });
  return <Loaded from={found}>{({ text }) => <Entries stored={text} />}</Loaded>;
}

function WordListFields({ project, suggester }: FieldsProps): VNode {
  const isLong = (suggester?.entries ?? 0) > MOST_ENTRIES_SHOWN;
  const [way, setWay] = useState<"typed" | "file">(isLong ? "file" : "typed");
  const [hasTyped, setHasTyped] = useState(!isLong);
  const labels = project.labels.filter(({ archived }) => !archived).map(({ name }) => name);
  const present = settingOf(suggester, "label", "");
  const offered = [...new Set(["", ...labels, present])];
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
        {!suggester && <Entries example={`Helen of Troy, ${labels[0] ?? "PER"}`} />}
        {suggester && hasTyped && <StoredEntries project={project} suggester={suggester} />}
      </fieldset>
      {way === "file" && (
        <Field
          label={suggester ? "A file to replace the list" : "The list’s file"}
          hint={`Plain text with a name on each line, or a CSV table of names and labels. ${PATTERNS}`}
        >
          <input name="file" type="file" required={!suggester} />
        </Field>
      )}
      <Field label="Label for entries that have none">
        <Select
          name="label"
          options={offered.map((name) => [name, name || "Each entry has its own"])}
          initial={present}
        />
      </Field>
      <div>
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

export const wordList: SourceForm = {
  about: "Names, phrases and patterns that you type or upload.",
  Fields: WordListFields,
  read({ text, checked, file }) {
    const settings = { label: text("label"), tolerance: checked("tolerance"), match_case: checked("match_case") };
    const chosen = checked("file") ? file("file") : undefined;
    if (chosen?.name) return { settings, files: [{ path: chosen.name, file: chosen }] };
    return { settings, text: text("text") || undefined };
  },
};
