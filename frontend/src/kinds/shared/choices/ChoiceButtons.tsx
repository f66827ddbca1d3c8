import type { VNode } from "preact";
import { Key } from "../../../ui/keys";
import { type AnswerContent, NO_CONTENT, sameChoice } from "../../../workbench/answers";
import type { AnswerChoice, ChoiceGroup } from "./choices";

interface Props {
  groups: ChoiceGroup[];
  chosen: Partial<AnswerContent> | null | undefined;
  /** The id of a label that a machine suggests. */
  suggested?: number;
  printsDescriptions: boolean;
  disabled?: boolean;
  onChoose: (choice: AnswerChoice) => void;
}

export function ChoiceButtons({ groups, chosen, suggested, printsDescriptions, disabled, onChoose }: Props): VNode {
  return (
    <div class="labels">
      {groups
        .filter(({ choices }) => choices.length > 0)
        .map(({ heading, choices, emphasised }) => (
          <section key={heading} class={emphasised ? "positive" : undefined}>
            <h2>{heading}</h2>
            {choices.map((choice) => (
              <button
                key={choice.name}
                class="shortcut-button"
                title={choice.description}
                aria-keyshortcuts={choice.key}
                aria-current={sameChoice(choice.content, chosen ?? NO_CONTENT)}
                data-suggested={suggested !== undefined && choice.content.label === suggested}
                disabled={disabled}
                onClick={() => onChoose(choice)}
              >
                <Key name={choice.key} />{" "}
                <span>
                  {choice.name}
                  {printsDescriptions && <small class="below">{choice.description}</small>}
                </span>
              </button>
            ))}
          </section>
        ))}
    </div>
  );
}
