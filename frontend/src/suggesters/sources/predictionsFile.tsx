import type { VNode } from "preact";
import { EncodingField } from "../../library/EncodingField";
import { FileDrop } from "../../library/FileDrop";
import { Field } from "../../ui/forms";
import { pairLines, pairs } from "../../ui/pairs";
import { type FieldsProps, settingOf, type SourceForm } from "./sourceForm";

function FileFields({ suggester, drop }: FieldsProps): VNode {
  return (
    <>
      <FileDrop {...drop}>
        Any format that the Import tab reads. The texts must be pages of this project.
        {suggester && " New files replace its present predictions."}
      </FileDrop>
      <details>
        <summary>Mistyped tags and encoding</summary>
        <div class="columns">
          <Field label="Tags to mend" hint="One OLD=NEW on each line.">
            <textarea
              name="mapping"
              rows={2}
              spellcheck={false}
              placeholder="I-PERSN=I-PERSON"
              defaultValue={pairLines(settingOf(suggester, "mapping", {}))}
            />
          </Field>
          <EncodingField />
        </div>
      </details>
    </>
  );
}

export const predictionsFile: SourceForm = {
  about: "The output of a model that you ran yourself.",
  Fields: FileFields,
  read({ text }, { suggester, drop: { files } }) {
    const mapping = pairs(text("mapping"));
    if (files.length) return { files, settings: { mapping, encoding: text("encoding") } };
    if (!suggester) throw new Error("Choose some files.");
    const readsDifferently = text("encoding") || pairLines(mapping) !== pairLines(settingOf(suggester, "mapping", {}));
    if (readsDifferently) throw new Error("Choose the files again, so that they can be read in this way.");
    return {};
  },
};
