import { useMutation, type UseMutationResult } from "@tanstack/preact-query";
import type { ComponentChildren, JSX, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../api/errors";
import { Problem } from "./states";

export interface FormValues {
  text: (name: string) => string;
  number: (name: string) => number;
  /** Null if the field is empty or absent. */
  optional: (name: string) => number | null;
  texts: (name: string) => string[];
  numbers: (name: string) => number[];
  checked: (name: string) => boolean;
  file: (name: string) => File;
}

function valuesOf(form: HTMLFormElement): FormValues {
  const data = new FormData(form);
  return {
    text: (name) => (data.get(name) as string | null) ?? "",
    number: (name) => Number(data.get(name)),
    optional: (name) => (data.get(name) ? Number(data.get(name)) : null),
    texts: (name) => data.getAll(name) as string[],
    numbers: (name) => data.getAll(name).map(Number),
    checked: (name) => data.has(name),
    file: (name) => data.get(name) as File,
  };
}

interface FormProps {
  submit: string;
  onSubmit: (values: FormValues) => Promise<unknown>;
  done?: string;
  onCancel?: () => void;
  children?: ComponentChildren;
}

/** A quick server can reply between the two clicks of a double click, so checking for a pending request is not enough. */
const isSecondClick = (event: MouseEvent): boolean => event.detail > 1;

/** A held Enter would press a button, or submit a form, again and again. */
function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}

type Work = () => Promise<unknown>;

/** A mutation that does not start again while it runs, even before the screen shows that it is busy. */
function useSingleMutation(): UseMutationResult<unknown, Error, Work> & { run: (work: Work) => void } {
  const running = useRef(false);
  const mutation = useMutation({
    mutationFn: (work: Work) => work(),
    onSettled: () => {
      running.current = false;
    },
  });
  function run(work: Work): void {
    if (running.current) return;
    running.current = true;
    mutation.mutate(work);
  }
  return { ...mutation, run };
}

export function Form({ submit, onSubmit, done, onCancel, children }: FormProps): VNode {
  const action = useSingleMutation();
  const [edited, setEdited] = useState(false); // since the form was last submitted
  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        const values = valuesOf(event.currentTarget);
        action.run(() => {
          setEdited(false);
          return onSubmit(values);
        });
      }}
      onInput={() => setEdited(true)}
      onClick={({ target }) => (target as Element).closest("button[aria-pressed]") && setEdited(true)}
      onKeyDown={ignoreHeldEnter}
    >
      {children}
      <Problem message={messageOf(action.error)} />
      <div class="row">
        <button
          class="primary"
          aria-busy={action.isPending}
          onClick={(event) => isSecondClick(event) && event.preventDefault()}
        >
          {submit}
        </button>
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        <span class="muted" role="status">
          {action.isSuccess && !edited && done}
        </span>
      </div>
    </form>
  );
}

export function Field({ label, hint, children }: { label: string; hint?: string; children: VNode }): VNode {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

type ChoiceProps = Pick<
  JSX.IntrinsicElements["input"],
  "name" | "value" | "checked" | "indeterminate" | "defaultChecked" | "onChange" | "children"
>;

export function Choice({ children, ...input }: ChoiceProps): VNode {
  return (
    <label class="choice">
      <input type="checkbox" {...input} />
      <span>{children}</span>
    </label>
  );
}

export function Percent(props: { label: string; name: string; value?: number; most?: number; hint?: string }): VNode {
  return (
    <Field label={`${props.label}, %`} hint={props.hint}>
      <input name={props.name} type="number" min={0} max={props.most ?? 100} step="any" defaultValue={props.value} />
    </Field>
  );
}

interface ButtonProps {
  onClick: () => Promise<unknown>;
  primary?: boolean;
  children: ComponentChildren;
}

/** A button that asks the server for something, and says so if it is refused. */
export function ActionButton({ onClick, primary, children }: ButtonProps): VNode {
  const action = useSingleMutation();
  return (
    <>
      <button
        type="button"
        class={primary ? "primary" : undefined}
        aria-busy={action.isPending}
        onClick={(event) => {
          if (!isSecondClick(event)) action.run(onClick);
        }}
        onKeyDown={ignoreHeldEnter}
      >
        {children}
      </button>
      <Problem message={messageOf(action.error)} />
    </>
  );
}

/** Something shown only once, such as a link or a token. */
export function Secret({ label, value }: { label: string; value: string }): VNode {
  return (
    <Field label={label} hint="Copy it now: it is not shown again.">
      <input
        key={value}
        readOnly
        value={value}
        ref={(input) => input?.focus()}
        onFocus={(event) => event.currentTarget.select()}
      />
    </Field>
  );
}
