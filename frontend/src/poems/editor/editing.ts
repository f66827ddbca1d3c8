import { batch, computed, signal } from "@preact/signals";
import { v4 as uuid } from "uuid";
import { api, call } from "../../api/client";
import { messageOf } from "../../api/errors";
import type { paths } from "../../api/schema";
import type { Schemas } from "../../api/types";
import { undoVersion } from "../../correcting/HistoryDialog";
import type { LineRole, PageRoles } from "../../roles/roles";

const ROUTE = "/api/books/{book_id}/poem-editor/";

export type EditorState = Schemas["PoemEditorState"];
export type EditedPoem = Schemas["EditedPoem"];
export type EditorQuery = NonNullable<paths[typeof ROUTE]["get"]["parameters"]["query"]>;
type Correction = Schemas["NewPoemCorrectionRequest"];
type RoleChange = Schemas["LineRoleChangeRequest"];

/** An edit may move one end of a poem, but never both. */
const isSamePoem = (one: EditedPoem, other: EditedPoem): boolean =>
  (["first", "last"] as const).some((end) => one[end].page === other[end].page && one[end].line === other[end].line);

/**
 * The poem editor's link to the server. Requests go one at a time, in the order of the keys. While one that leaves the
 * poem or the page is under way, other keys do nothing, so that no change lands on something that has not been seen.
 */
export class PoemEditing {
  readonly state = signal<EditorState | undefined>(undefined);
  readonly problem = signal("");
  readonly waiting = signal(0);
  /** The line to choose, each time that another poem or page comes up. */
  readonly cursor = signal({ line: 0 });
  private readonly unsaved = signal<RoleChange[]>([]);
  /** The page's roles, with the changes that are still on their way. */
  readonly roles = computed((): PageRoles => {
    const roles: LineRole[] = [...(this.state.value?.roles ?? [])];
    for (const { line, role } of this.unsaved.value) roles[line] = role;
    return roles;
  });
  private readonly path: { book_id: number };
  private queue: Promise<unknown> = Promise.resolve();
  private failures = 0;
  private leaving = false;

  constructor(book: number) {
    this.path = { book_id: book };
  }

  open(query: EditorQuery): Promise<boolean> {
    return this.enqueue(() => this.get(query), { leaves: true });
  }

  /** Fetches what others, or the text's corrector, have changed. */
  reload(): Promise<boolean> {
    return this.enqueue(() => this.get(this.here()));
  }

  go(go: NonNullable<EditorQuery["go"]>): Promise<boolean> {
    return this.enqueue(() => this.get({ ...this.here(), go }), { leaves: true });
  }

  turnTo(show: number): Promise<boolean> {
    const turn = (): Promise<EditorState> =>
      this.get(this.state.value?.poem ? { ...this.here(), show } : { page: show });
    return this.enqueue(turn, { leaves: true });
  }

  /** With `follow`, the editor goes to the poem that these lines are in. */
  async giveRoles(roles: PageRoles, lines: number[], { follow = false } = {}): Promise<boolean> {
    const seen = this.roles.value;
    const changes = lines
      .map((line) => ({ line, was: seen[line]!, role: roles[line]! }))
      .filter(({ was, role }) => was !== role);
    if (!changes.length || this.leaving) return false;
    this.unsaved.value = [...this.unsaved.value, ...changes];
    const send = (): Promise<EditorState> => {
      const { poem, roles: saved } = this.state.value!;
      // One's own change just before may have altered these lines too, as when a poem's start moves down a line.
      const sent = changes.map((change) => ({ ...change, was: saved[change.line]! }));
      return this.post({ action: "roles", changes: sent, stay_on: follow ? undefined : poem?.first });
    };
    return this.enqueue(send, { changes, leaves: follow });
  }

  /** A change to the poem that is on screen now. */
  change(correction: Correction): Promise<boolean> {
    const seen = this.state.value?.poem;
    const send = (): Promise<EditorState> => {
      const poem = this.state.value?.poem;
      if (!seen || !poem || !isSamePoem(seen, poem))
        throw new Error("That poem is no longer here, so nothing was saved.");
      return this.post({ ...correction, poem: poem.stamp });
    };
    return this.enqueue(send, { leaves: ["check", "not-a-poem"].includes(correction.action) });
  }

  /** Undoes that correction, or else one's own latest in this book. Returns what was undone. */
  async undo(chosen?: Schemas["CorrectionInfo"]): Promise<string | undefined> {
    let summary: string | undefined;
    const send = async (): Promise<EditorState> => {
      const correction = chosen ?? this.state.value?.own_latest;
      if (!correction) throw new Error("You have no change to undo in this book.");
      summary = correction.summary;
      if (!correction.text) return this.post({ action: "undo", correction: correction.id });
      const { page_id, page, line } = correction.text;
      await undoVersion(page_id, correction.id);
      return this.get({ page, line });
    };
    return (await this.enqueue(send, { leaves: true })) ? summary : undefined;
  }

  private here(): EditorQuery {
    const { poem, page } = this.state.value!;
    return { ...(poem?.first ?? { page: page.index }), show: page.index };
  }

  private get(query: EditorQuery): Promise<EditorState> {
    return call(api.GET(ROUTE, { params: { path: this.path, query } }));
  }

  private post(correction: Correction): Promise<EditorState> {
    const { index, text_version } = this.state.value!.page;
    const body = { id: uuid(), page: index, text_version, ...correction };
    return call(api.POST(ROUTE, { params: { path: this.path }, body }));
  }

  /** Resolves to whether the request was made and succeeded. A failure drops the requests that wait behind it. */
  private enqueue(
    request: () => Promise<EditorState>,
    { leaves = false, changes = [] }: { leaves?: boolean; changes?: RoleChange[] } = {},
  ): Promise<boolean> {
    if (this.leaving) return Promise.resolve(false);
    this.leaving = leaves;
    this.waiting.value++;
    const failuresBefore = this.failures;
    const run = async (): Promise<boolean> => {
      try {
        if (this.failures !== failuresBefore) return false;
        this.show(await request(), leaves);
        return true;
      } catch (error) {
        await this.recover(error);
        return false;
      } finally {
        if (leaves) this.leaving = false;
        this.unsaved.value = this.unsaved.value.filter((change) => !changes.includes(change));
        this.waiting.value--;
      }
    };
    const done = this.queue.then(run);
    this.queue = done;
    return done;
  }

  private show(state: EditorState, hasLeft: boolean): void {
    const first = state.poem?.first;
    batch(() => {
      this.state.value = state;
      this.problem.value = "";
      if (hasLeft) this.cursor.value = { line: first?.page === state.page.index ? first.line : 0 };
    });
  }

  /** Shows the poem as the server has it now, with the reason why the request failed. */
  private async recover(error: unknown): Promise<void> {
    const present = this.state.value && (await this.get(this.here()).catch(() => undefined));
    this.failures++;
    batch(() => {
      if (present) this.state.value = present;
      this.problem.value = messageOf(error);
    });
  }
}
