import type { VNode } from "preact";
import { Field } from "../../ui/forms";
import { ChatAgreement } from "./ChatAgreement";
import { NamedField } from "./named";
import { type FieldsProps, settingOf, type SourceForm } from "./sourceForm";

function ChatFields(props: FieldsProps): VNode {
  const { suggester } = props;
  const number = (name: string, min: number, max: number, otherwise?: number): VNode => (
    <input
      name={name}
      type="number"
      required={otherwise !== undefined}
      min={min}
      max={max}
      defaultValue={settingOf(suggester, name, otherwise)}
    />
  );
  return (
    <>
      <div class="columns">
        <NamedField {...props} setting="server" label="Server" hint="Nothing is sent to it until you agree." />
        <Field label="Model" hint="Its name on that server, such as llama3.1:8b.">
          <input
            name="model"
            required
            maxLength={255}
            spellcheck={false}
            autocomplete="off"
            defaultValue={settingOf(suggester, "model", "")}
          />
        </Field>
      </div>
      <Field
        label="Gold examples in the prompt"
        hint="They come from train books, which are then left out of its score."
      >
        {number("examples", 0, 8, 3)}
      </Field>
      <details>
        <summary>Length of requests and replies</summary>
        <div class="columns">
          <Field label="Words in a request" hint="Longer pages are split. Leave it empty for the usual number.">
            {number("words_per_request", 50, 3000)}
          </Field>
          <Field label="Tokens in a reply" hint="Raise it for a model that thinks aloud.">
            {number("answer_tokens", 64, 32000, 2000)}
          </Field>
        </div>
      </details>
    </>
  );
}

export const chat: SourceForm = {
  about: "A chat model that is given your guidelines and a few gold examples.",
  Fields: ChatFields,
  read: ({ text, number, optional }) => ({
    settings: {
      server: text("server"),
      model: text("model").trim(),
      examples: number("examples"),
      words_per_request: optional("words_per_request"),
      answer_tokens: number("answer_tokens"),
    },
  }),
  Agreement: ChatAgreement,
};
