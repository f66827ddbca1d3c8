import type { VNode } from "preact";
import { Field } from "../../ui/forms";
import { Select } from "../../ui/Select";
import { type FieldsProps, settingOf, type SourceForm } from "./sourceForm";

interface Named {
  setting: string;
  label: string;
  hint: string;
}

/** A choice among the models or servers that the site's settings name. */
export function NamedField({ setting, label, hint, choices, suggester }: Named & FieldsProps): VNode {
  const present = settingOf(suggester, setting, choices[0] ?? "");
  const options = [...new Set([...choices, present])].map((name): [string, string] => [name, name]);
  return (
    <Field label={label} hint={hint}>
      <Select name={setting} options={options} initial={present} />
    </Field>
  );
}

/** The form of a source whose only setting is such a choice. */
export function namedSource(about: string, named: Named): SourceForm {
  return {
    about,
    Fields: (props) => <NamedField {...named} {...props} />,
    read: ({ text }) => ({ settings: { [named.setting]: text(named.setting) } }),
  };
}
