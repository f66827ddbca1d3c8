import type { VNode } from "preact";
import type { Project } from "../api/types";
import { kindOf } from "../kinds/registry";
import { Download } from "../ui/Download";

export function Export({ project }: { project: Project }): VNode {
  return (
    <>
      {project.my_role === "admin" && (
        <p class="muted">
          If you also label in this project: a download shows you other people’s answers, so whatever you answer on
          those pages afterwards is left out of agreement.
        </p>
      )}
      <ul class="stack">
        {kindOf(project).exports.map(({ name, title, about }, index) => (
          <li key={name} class="card listing">
            <div>
              <h2>{title}</h2>
              <p class="muted">{about}</p>
            </div>
            <Download class={index ? "button" : "button primary"} path={`api/projects/${project.id}/export/${name}`}>
              {name}
            </Download>
          </li>
        ))}
      </ul>
    </>
  );
}
