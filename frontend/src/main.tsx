import "@fontsource-variable/source-sans-3/wght.css";
import "@fontsource-variable/source-serif-4/wght.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/screens.css";
import "./styles/navigation.css";
import "./styles/people.css";
import "./styles/reference.css";
import "./styles/workbench.css";
import "./styles/spans.css";
import "./styles/parts.css";
import "./styles/spanDetails.css";
import "./styles/roles.css";
import "./styles/guidelines.css";
import "./styles/reports.css";
import "./styles/activity.css";
import "./styles/adjudication.css";
import "./styles/correcting.css";
import "./styles/poems.css";
import "./styles/editions.css";
import "./styles/works.css";
import "./styles/search.css";
import "./styles/entities.css";
import "./styles/suggesters.css";
import "./styles/names.css";
import "./styles/authority.css";
import "./styles/evaluation.css";
import "./styles/viewer.css";
import { QueryClientProvider } from "@tanstack/preact-query";
import { render } from "preact";
import { LocationProvider } from "preact-iso";
import { queryClient } from "./api/queryClient";
import { App } from "./App";
import { KINDS } from "./kinds";
import { registerKinds } from "./kinds/registry";
import { ROOT } from "./paths";

registerKinds(KINDS);

render(
  <QueryClientProvider client={queryClient}>
    <LocationProvider scope={ROOT}>
      <App />
    </LocationProvider>
  </QueryClientProvider>,
  document.getElementById("app")!,
);
