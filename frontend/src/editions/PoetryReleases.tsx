import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Schemas } from "../api/types";
import { FILTER_NAMES, filterOf } from "../poems/filters";
import { DataCard, ReleaseCard } from "../releases/ReleaseCard";
import { isUnderWay } from "../ui/JobLine";
import { Empty, Loaded } from "../ui/states";
import { useUrlParams } from "../ui/urlParams";
import { CorpusSummary } from "./CorpusSummary";
import { KeyedButton } from "./KeyedButton";
import { NewPoetryRelease } from "./NewPoetryRelease";

const POLL_MS = { writing: 1000, idle: 20_000 };
const LIST = "/api/collections/{collection_id}/releases/";
const RELEASE = "/api/collections/{collection_id}/releases/{poetry_release_id}/";
const ABOUT =
  "A release freezes the poems as TEI, plain texts and tables, with a data card, in one file that never changes.";

type Listed = Schemas["PoetryReleases"];

interface Params {
  path: { collection_id: number; poetry_release_id: number };
}

/** For a collection whose books are gone, but whose releases may remain. */
export function useHasReleases(collection: number, enabled: boolean): boolean {
  const listed = useQuery({ ...apiQuery(LIST, { params: { path: { collection_id: collection } } }), enabled });
  return Boolean(listed.data?.releases.length);
}

function PoetryDataCard({ params }: { params: Params }): VNode {
  return <DataCard from={useQuery(apiQuery(`${RELEASE}card/`, { params }))} />;
}

function PoetryRelease(props: { collection: number; release: Schemas["PoetryReleaseInfo"]; isAdmin: boolean }): VNode {
  const { collection, release } = props;
  const params = { path: { collection_id: collection, poetry_release_id: release.id } };
  return (
    <ReleaseCard
      release={release}
      downloadPath={`api/collections/${collection}/releases/${release.id}/download/`}
      dataCard={<PoetryDataCard params={params} />}
      mayWithdraw={props.isAdmin}
      withdraw={() => call(api.POST(`${RELEASE}withdraw/`, { params }))}
      discard={() => call(api.DELETE(RELEASE, { params }))}
    >
      {release.summary && <CorpusSummary corpus={release.summary.corpus} />}
      {release.summary?.pseudonyms === false && <span class="muted">It names those who corrected the poems.</span>}
    </ReleaseCard>
  );
}

function ReleaseList({ collection, listed, onAdd }: { collection: number; listed: Listed; onAdd: () => void }): VNode {
  const add = <KeyedButton primary of={{ key: "n", does: "New release", run: onAdd }} />;
  if (!listed.releases.length)
    return (
      <Empty title="No releases yet">
        <p>{ABOUT}</p>
        <div>{add}</div>
      </Empty>
    );
  return (
    <>
      <div class="heading">
        <p class="muted">{ABOUT}</p>
        {add}
      </div>
      {listed.releases.map((release) => (
        <PoetryRelease key={release.id} collection={collection} release={release} isAdmin={listed.is_admin} />
      ))}
    </>
  );
}

const pollMs = ({ releases }: Listed): number =>
  releases.some(({ job }) => isUnderWay(job)) ? POLL_MS.writing : POLL_MS.idle;

/** The form’s filters are in the address, where the list of poems put them. */
export function PoetryReleases({ collection }: { collection: number }): VNode {
  const [urlParams, setUrlParams] = useUrlParams();
  const releases = useQuery(apiQuery(LIST, { params: { path: { collection_id: collection } }, pollMs }));
  function closeForm(): void {
    setUrlParams(Object.fromEntries(["new", ...FILTER_NAMES].map((name) => [name, ""])));
  }
  async function showNewRelease(): Promise<void> {
    await releases.refetch(); // so that the list does not appear without it
    closeForm();
  }
  return (
    <Loaded from={releases}>
      {(listed) =>
        urlParams.new ? (
          <NewPoetryRelease
            collection={collection}
            filter={filterOf(urlParams)}
            listed={listed}
            onDone={showNewRelease}
            onCancel={closeForm}
          />
        ) : (
          <ReleaseList collection={collection} listed={listed} onAdd={() => setUrlParams({ new: "1" })} />
        )
      }
    </Loaded>
  );
}
