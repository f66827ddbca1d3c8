import type { VNode } from "preact";
import { Field } from "../ui/forms";

const LICENCES = ["CC BY 4.0", "CC BY-SA 4.0", "CC BY-NC 4.0", "CC0 1.0"];

interface Props {
  /** The number of finished releases, from which a name is proposed. */
  earlier: number;
  /** What the data card holds besides the description. */
  addedToCard: string;
}

/** The name, licence and description that every release has. */
export function ReleaseFields({ earlier, addedToCard }: Props): VNode {
  return (
    <>
      <div class="columns">
        <Field label="Name">
          <input name="name" required maxLength={80} autocomplete="off" defaultValue={`v${earlier + 1}`} />
        </Field>
        <Field label="Licence">
          <input name="licence" maxLength={200} placeholder="Such as CC BY 4.0" list="licences" />
        </Field>
        <datalist id="licences">
          {LICENCES.map((licence) => (
            <option key={licence} value={licence} />
          ))}
        </datalist>
      </div>
      <Field
        label="Description"
        hint={`It opens the release’s data card, and may use Markdown. ${addedToCard} are added for you.`}
      >
        <textarea name="description" rows={3} maxLength={20_000} />
      </Field>
    </>
  );
}
