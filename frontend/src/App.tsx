import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useEffect, useMemo } from "preact/hooks";
import { CardPage } from "./account/CardPage";
import { Join } from "./account/Join";
import { OtherUserSignedIn } from "./account/OtherUserSignedIn";
import { ResetPassword } from "./account/ResetPassword";
import { SignedInContext, storagePrefix, useTabSession } from "./account/session";
import { NoAdminYet, SignIn } from "./account/SignIn";
import { WorkerEntrance } from "./account/WorkerEntrance";
import { CaseScreen } from "./adjudication/CaseScreen";
import { tryAgain } from "./api/queryClient";
import type { Account } from "./api/types";
import { useSendingOfCorrections } from "./correcting/corrections";
import { allKinds } from "./kinds/registry";
import { ROOT, siteUrl } from "./paths";
import { MyWork } from "./project/MyWork";
import { NewProject } from "./project/NewProject";
import { onDemand } from "./ui/onDemand";
import { Shell } from "./ui/Shell";
import { Empty, Loading, Problem } from "./ui/states";
import { useWindowEvent } from "./ui/windowEvents";
import { StoredEntries } from "./workbench/entries";
import { Outbox } from "./workbench/outbox";
import { server } from "./workbench/server";
import { Workbench } from "./workbench/Workbench";

const RETRY_MS = 3000;

const AccountScreen = onDemand(() => import("./account/AccountScreen").then((module) => module.AccountScreen));
const CellScreen = onDemand(() => import("./evaluation/CellScreen").then((module) => module.CellScreen));
const EvaluationList = onDemand(() => import("./evaluation/EvaluationList").then((module) => module.EvaluationList));
const EvaluationScreen = onDemand(() =>
  import("./evaluation/EvaluationScreen").then((module) => module.EvaluationScreen),
);
const NetworksScreen = onDemand(() => import("./evaluation/NetworksScreen").then((module) => module.NetworksScreen));
const BookScreen = onDemand(() => import("./library/BookScreen").then((module) => module.BookScreen));
const BookViewer = onDemand(() => import("./library/BookViewer").then((module) => module.BookViewer));
const CitedScreen = onDemand(() => import("./library/CitedScreen").then((module) => module.CitedScreen));
const CollectionScreen = onDemand(() => import("./library/CollectionScreen").then((module) => module.CollectionScreen));
const CorrectionScreen = onDemand(() =>
  import("./correcting/CorrectionScreen").then((module) => module.CorrectionScreen),
);
const Library = onDemand(() => import("./library/Library").then((module) => module.Library));
const PageReader = onDemand(() => import("./library/PageReader").then((module) => module.PageReader));
const PoemEditor = onDemand(() => import("./poems/editor/PoemEditor").then((module) => module.PoemEditor));
const PoemScreen = onDemand(() => import("./poems/PoemScreen").then((module) => module.PoemScreen));
const ProjectScreen = onDemand(() => import("./project/ProjectScreen").then((module) => module.ProjectScreen));
const Reference = onDemand(() => import("./reference/Reference").then((module) => module.Reference));
const WorkScreen = onDemand(() => import("./works/WorkScreen").then((module) => module.WorkScreen));

/** Each address within the site, and its screen. The pattern’s groups are the arguments. */
const SCREENS: [RegExp, (id: number, rest: string, last: string) => VNode][] = [
  [/^$/, () => <MyWork />],
  [/^account$/, () => <AccountScreen />],
  [/^reference$/, () => <Reference />],
  [/^library$/, () => <Library />],
  [
    /^collections\/(\d+)(?:\/(poems|works|search|releases|activity))?$/,
    (id, tab) => <CollectionScreen key={id} id={id} tab={tab} />,
  ],
  [/^books\/(\d+)\/poems\/(\d+)$/, (id, number) => <PoemScreen key={id} book={id} number={Number(number)} />],
  [/^books\/(\d+)\/poem-editor$/, (id) => <PoemEditor key={id} book={id} />],
  [/^books\/(\d+)\/viewer$/, (id) => <BookViewer key={id} id={id} />],
  [/^books\/(\d+)$/, (id) => <BookScreen key={id} id={id} />],
  [/^books\/(\d+)\/pages\/(\d+)$/, (id, index) => <PageReader key={id} book={id} index={Number(index)} />],
  [
    /^books\/(\d+)\/pages\/(\d+)\/correct$/,
    (id, index) => <CorrectionScreen key={id} book={id} index={Number(index)} />,
  ],
  [/^cite\/(\d+)\/(.+)\/([^/]+)$/, (id, book, place) => <CitedScreen collection={id} book={book} place={place} />],
  [/^works\/(\d+)$/, (id) => <WorkScreen key={id} id={id} />],
  [/^evaluations$/, () => <EvaluationList />],
  [/^evaluations\/(\d+)$/, (id) => <EvaluationScreen key={id} id={id} />],
  [/^evaluations\/(\d+)\/networks$/, (id) => <NetworksScreen key={id} id={id} />],
  [
    /^evaluations\/(\d+)\/(\d+)\/(\d+)$/,
    (id, gold, other) => (
      <CellScreen key={`${id}/${gold}/${other}`} id={id} gold={Number(gold)} other={Number(other)} />
    ),
  ],
  [/^projects\/new$/, () => <NewProject />],
  [/^projects\/(\d+)\/label$/, (id) => <Workbench key={id} id={id} />],
  [/^projects\/(\d+)\/adjudication\/(\d+)$/, (id, item) => <CaseScreen key={id} id={id} item={Number(item)} />],
  [/^projects\/(\d+)(?:\/(\w+))?$/, (id, tab) => <ProjectScreen key={id} id={id} tab={tab} />],
];

/** A screen that one task kind adds to its projects. */
function kindScreenFor(path: string): VNode | undefined {
  const [, project, rest = ""] = /^projects\/(\d+)\/(.+)$/.exec(path) ?? [];
  for (const { path: pattern, Screen } of allKinds().flatMap((kind) => kind.screens)) {
    const found = pattern.exec(rest);
    if (found) return <Screen project={Number(project)} parts={found.slice(1)} />;
  }
  return undefined;
}

function screenFor(path: string): VNode {
  const ofKind = kindScreenFor(path);
  if (ofKind) return ofKind;
  for (const [pattern, screen] of SCREENS) {
    const found = pattern.exec(path);
    if (found) return screen(Number(found[1]), found[2] ?? "", found[3] ?? "");
  }
  return (
    <Shell title="Not found">
      <Empty title="There is no such page">
        <a href={siteUrl("")}>Go to my work</a>
      </Empty>
    </Shell>
  );
}

/** The screens of someone who is signed in. Their unsent work is sent whichever screen is open. */
function SignedInScreens({ user, path }: { user: Account; path: string }): VNode {
  const owner = storagePrefix(user);
  const outbox = useMemo(() => new Outbox(new StoredEntries(owner, localStorage), server), [owner]);
  useSendingOfCorrections(user);
  useWindowEvent("online", () => void outbox.flush());
  useWindowEvent("visibilitychange", () => void outbox.flush());
  useEffect(() => {
    const timer = setInterval(() => void outbox.flush(), RETRY_MS);
    void outbox.flush();
    return () => clearInterval(timer);
  }, [outbox]);
  return <SignedInContext.Provider value={{ user, outbox }}>{screenFor(path)}</SignedInContext.Provider>;
}

export function App(): VNode {
  const path = useLocation().path.slice(ROOT.length).replace(/\/$/, "");
  const { session, error, previousUser, onSignIn } = useTabSession();
  useEffect(() => scrollTo(0, 0), [path]);

  if (!session) {
    if (!error) return <Loading />;
    return (
      <CardPage title="No connection">
        <Problem message={error} retry={tryAgain} />
        <p class="muted">
          This page will load by itself once the server answers. Any unsent work is safe in this browser.
        </p>
      </CardPage>
    );
  }
  if (previousUser && session.user)
    return <OtherUserSignedIn was={previousUser} now={session.user} onSignIn={onSignIn} />;
  const invitation = /^join\/(.+)$/.exec(path)?.[1];
  if (invitation) return <Join token={invitation} user={session.user} onSignIn={onSignIn} />;
  const crowdToken = /^crowd\/(.+)$/.exec(path)?.[1];
  if (crowdToken) return <WorkerEntrance token={crowdToken} user={session.user} />;
  const resetToken = /^reset\/(.+)$/.exec(path)?.[1];
  if (resetToken) return <ResetPassword token={resetToken} />;
  if (session.user) return <SignedInScreens user={session.user} path={path} />;
  return session.needs_first_admin ? <NoAdminYet /> : <SignIn onDone={onSignIn} />;
}
