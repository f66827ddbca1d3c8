import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { collectionsQuery } from "../api/queries";
import { sizeOf } from "../format";
import { siteUrl } from "../paths";
import { Field, Form, type FormValues } from "../ui/forms";
import { Shell } from "../ui/Shell";
import { Empty, Loaded } from "../ui/states";

export function Library(): VNode {
  const { user } = useSignedIn();
  const { route } = useLocation();
  const collections = useQuery(collectionsQuery);
  async function create({ text }: FormValues): Promise<void> {
    const { id } = await call(api.POST("/api/collections/", { body: { name: text("name") } }));
    route(siteUrl(`collections/${id}`));
  }
  return (
    <Shell title="Library">
      <header class="heading">
        <h1>Library</h1>
      </header>
      <div class={user.site_admin ? "columns uneven" : undefined}>
        <div>
          <Loaded from={collections}>
            {(all) =>
              all.length ? (
                <ul class="stack">
                  {all.map((collection) => (
                    <li key={collection.id}>
                      <a class="card listing" href={siteUrl(`collections/${collection.id}`)}>
                        <h2>{collection.name}</h2>
                        <span class="muted">{sizeOf(collection)}</span>
                      </a>
                    </li>
                  ))}
                </ul>
              ) : (
                <Empty title="No books yet">
                  <p>
                    {user.site_admin
                      ? "Name a collection, then add books to it."
                      : "The books of your projects will appear here."}
                  </p>
                </Empty>
              )
            }
          </Loaded>
        </div>
        {user.site_admin && (
          <section class="card">
            <h2>New collection</h2>
            <Form submit="Create and add books" onSubmit={create}>
              <Field label="Name">
                <input name="name" required maxLength={120} autocomplete="off" />
              </Field>
            </Form>
          </section>
        )}
      </div>
    </Shell>
  );
}
