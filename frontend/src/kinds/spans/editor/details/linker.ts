import { messageOf } from "../../../../api/errors";
import type { Mark, SpanEditor } from "../spanEditor";
import { type Entity, quoted } from "./wording";

/** Links spans. Someone who presses Enter before the guesses have come goes on working, and the link follows. */
export class Linker {
  /** The guesses that are on their way, by the id of their span. */
  private readonly awaited = new Map<number, Promise<Entity>>();
  private readonly editor: SpanEditor;
  private readonly onEntity: (entity: Entity) => void;
  private readonly showMessage: (message: string) => void;

  constructor(editor: SpanEditor, onEntity: (entity: Entity) => void, showMessage: (message: string) => void) {
    this.editor = editor;
    this.onEntity = onEntity;
    this.showMessage = showMessage;
  }

  /** With no entity, it unlinks the span. */
  link(mark: Mark, entity: Entity | undefined): void {
    this.awaited.delete(mark.id);
    if (entity) this.onEntity(entity);
    this.editor.changeMark(mark.id, { link: entity?.link ?? "" });
  }

  /** Its author has not seen the guess, so they are told what became of it. */
  async linkLater(mark: Mark, guess: Promise<Entity>): Promise<void> {
    const words = quoted(this.editor.pageText, mark);
    this.awaited.set(mark.id, guess);
    const outcome = await guess.catch(messageOf);
    if (this.awaited.get(mark.id) !== guess) return; // It has been linked again since.
    this.awaited.delete(mark.id);
    if (!this.editor.marks.value.some(({ id }) => id === mark.id)) return;
    if (typeof outcome === "string") return this.showMessage(`${words} was not linked. ${outcome}`);
    this.link(mark, outcome);
    this.showMessage(`${words} is linked to ${outcome.name}.`);
  }

  /** Whether a link is on its way, which saving the page would leave behind. If so, it says so. */
  mustWait(): boolean {
    if (this.awaited.size) this.showMessage("A link is still on its way. Try again in a moment.");
    return this.awaited.size > 0;
  }
}
