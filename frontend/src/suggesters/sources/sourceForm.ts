import type { ComponentProps, ComponentType } from "preact";
import type { Project, Schemas, Suggester } from "../../api/types";
import type { FileDrop } from "../../library/FileDrop";
import type { Picked } from "../../library/upload";
import type { FormValues } from "../../ui/forms";
import type { SuggesterDialogProps } from "../requests";

export interface FieldsProps {
  project: Project;
  /** The models or servers that the site offers. */
  choices: string[];
  /** Undefined while one is being added. */
  suggester: Suggester | undefined;
  /** For a `FileDrop`. Its files are uploaded when the form is sent. */
  drop: Pick<ComponentProps<typeof FileDrop>, "files" | "setFiles" | "uploaded">;
}

/** What a source's fields say. Whatever is left out stays as it was. */
export interface Entered extends Pick<Schemas["NewSuggesterRequest"], "settings" | "text"> {
  files?: Picked[];
}

/** How a suggester of one source is added and changed. */
export interface SourceForm {
  /** A sentence for someone who is choosing a source. */
  about: string;
  Fields: ComponentType<FieldsProps> | null;
  /** Throws an error that says what is missing. */
  read: (values: FormValues, props: FieldsProps) => Entered;
  /** For a source that sends nothing until an admin has agreed. It takes the place of "Read pages". */
  Agreement?: ComponentType<SuggesterDialogProps>;
}

/** A setting's present value, or its default for a new suggester. */
export const settingOf = <T>(suggester: Suggester | undefined, name: string, otherwise: T): T =>
  (suggester?.settings[name] as T | undefined) ?? otherwise;
