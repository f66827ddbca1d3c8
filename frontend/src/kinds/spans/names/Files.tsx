import type { VNode } from "preact";
import { Download } from "../../../ui/Download";
import { filePath, type Scope } from "./scope";

/** Links to files of the index, with the screen’s filters. `files` has what each is called. */
export function Files(props: { scope: Scope; title: string; files: Record<string, string>; more?: object }): VNode {
  return (
    <small class="row">
      {props.title}:
      {Object.entries(props.files).map(([file, name]) => (
        <Download key={file} path={filePath(props.scope, file, props.more)}>
          {name}
        </Download>
      ))}
    </small>
  );
}
