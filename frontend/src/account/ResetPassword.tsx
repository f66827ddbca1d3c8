import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { siteUrl } from "../paths";
import { Field, Form, type FormValues } from "../ui/forms";
import { Loaded } from "../ui/states";
import { CardPage } from "./CardPage";

export function ResetPassword({ token }: { token: string }): VNode {
  const params = { path: { token } };
  const found = useQuery(apiQuery("/api/reset/{token}/", { params }));
  async function reset({ text }: FormValues): Promise<void> {
    await call(api.POST("/api/reset/{token}/", { params, body: { password: text("password") } }));
    location.replace(siteUrl(""));
  }
  return (
    <CardPage title="Choose a new password">
      <Loaded from={found}>
        {({ username }) => (
          <Form submit="Save it and sign in" onSubmit={reset}>
            <Field label={`New password for ${username}`} hint="At least 8 characters.">
              <input name="password" type="password" required autocomplete="new-password" autofocus />
            </Field>
          </Form>
        )}
      </Loaded>
    </CardPage>
  );
}
