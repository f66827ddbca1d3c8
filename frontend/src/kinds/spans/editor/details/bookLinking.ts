import { api, call, inProject } from "../../../../api/client";
import { messageOf } from "../../../../api/errors";
import type { Schemas } from "../../../../api/types";
import { plural } from "../../../../format";
import type { SideEffect } from "../spanEditor";

/** The annotator's other pages of the book, which only the server can change. */
export interface OtherPages {
  /** The task on screen. */
  task: number;
  /** Resolves once the server has the annotator's work, or cannot be given it. */
  sendWork: () => Promise<void>;
  onChanged: () => void;
}

export async function undoLinking(project: number, operation: number): Promise<void> {
  const params = { path: { project_id: project, linking_id: operation } };
  await call(api.POST("/api/projects/{project_id}/authority/like-mentions/{linking_id}/undo/", { params }));
}

/** Links like mentions on the other pages. Undo and redo in the editor take that back, and do it again. */
export class BookLinking implements SideEffect {
  private operation: number | null = null;
  private lastRequest: Promise<void> = Promise.resolve();
  private readonly project: number;
  private readonly choice: Schemas["LikeChoiceRequest"];
  private readonly pages: OtherPages;
  private readonly showMessage: (message: string) => void;

  constructor(
    project: number,
    choice: Schemas["LikeChoiceRequest"],
    pages: OtherPages,
    showMessage: (message: string) => void,
  ) {
    this.project = project;
    this.choice = choice;
    this.pages = pages;
    this.showMessage = showMessage;
  }

  async link(): Promise<Schemas["MentionsLinked"]> {
    const request = { ...inProject(this.project), body: this.choice };
    const reply = await call(api.POST("/api/projects/{project_id}/authority/like-mentions/", request));
    this.operation = reply.operation;
    this.pages.onChanged();
    return reply;
  }

  undo(): void {
    this.inTurn("The other pages keep their links. Press Y and U to try again.", async () => {
      if (this.operation === null) return;
      await undoLinking(this.project, this.operation);
      this.operation = null;
      this.pages.onChanged();
      if (this.choice.mentions?.length) this.showMessage("The links on the other pages are taken back too.");
    });
  }

  redo(): void {
    this.inTurn("The other pages were not linked. Press U and Y to try again.", async () => {
      if (this.operation !== null) return;
      const { linked } = await this.link();
      if (linked) this.showMessage(`${plural(linked, "mention")} on other pages linked again.`);
    });
  }

  private inTurn(ifItFails: string, request: () => Promise<void>): void {
    const explain = (error: unknown): void => this.showMessage(`${messageOf(error)} ${ifItFails}`);
    this.lastRequest = this.lastRequest.then(request).catch(explain);
  }
}
