import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { refresh } from "../../api/queryClient";
import type { Project } from "../../api/types";
import { count } from "../../format";
import { siteUrl } from "../../paths";
import { addPairs, PairsForm } from "../shared/PairsForm";

export function MorePairs({ project }: { project: Project }): VNode {
  const [added, setAdded] = useState(0);
  return (
    <section class="card narrow">
      <h2>Pairs</h2>
      <p>
        They come from <a href={siteUrl(`projects/${project.source_project}/leaderboard`)}>a relevance project</a>,
        whose leaderboard shows how many of these preferences each run meets.
      </p>
      {project.my_role === "admin" && (
        <PairsForm
          submit="Add pairs"
          done={`Added: ${count(added)}.`}
          onSubmit={(perQuery) =>
            addPairs(project.id, perQuery)
              .then((reply) => setAdded(reply.added))
              .then(refresh)
          }
        />
      )}
    </section>
  );
}
