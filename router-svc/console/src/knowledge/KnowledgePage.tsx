import { mayOperate, session } from "../api/session";
import type { Found, Source } from "../api/types";
import { useQuery } from "../lib/address";
import { withQuery } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { DialogButton } from "../ui/Dialog";
import type { Option } from "../ui/Field";
import { FilterSelect, PAGE_SIZE, SearchBox } from "../ui/Filters";
import { chosenTab, Page, Panel, Tabs } from "../ui/Page";
import { Await } from "../ui/States";
import { labelOf, t } from "../words";
import { AddEntry } from "./AddEntry";
import { CrawlStatus } from "./CrawlStatus";
import { Entries } from "./Entries";

/** The crawler adds entries with no event. */
const REFRESH_MS = 30_000;

type Listing = { version: string; entries: Source[] };

function Hits({ keywords, pack, version }: { keywords: string; pack: string | undefined; version: string }) {
  // The fragment is not sent. It makes a new version of the knowledge a new search.
  const loaded = useGet<Found>(`${withQuery("v1/knowledge/search", { keywords, pack, limit: PAGE_SIZE })}#${version}`);
  return (
    <Await loaded={loaded}>
      {({ citations, gaps }) => (
        <>
          <Entries entries={citations} />
          {gaps.length > 0 && <p class="footnote">{t("notCovered", { keywords: gaps.join(", ") })}</p>}
        </>
      )}
    </Await>
  );
}

function Search({ listing }: { listing: Listing }) {
  const { q, pack } = useQuery();
  const packs = session().packs.map(({ name }): Option => [name, labelOf(name)]);
  const filters = (
    <>
      <SearchBox label={t("searchKnowledge")} />
      <FilterSelect name="pack" label={t("pack")} options={[["", t("allPacks")], ...packs]} />
    </>
  );
  const latest = listing.entries.filter((entry) => !pack || entry.pack === pack).reverse();
  return (
    <Panel isFlush actions={filters}>
      {q?.trim() ? <Hits keywords={q} pack={pack} version={listing.version} /> : <Entries entries={latest} />}
    </Panel>
  );
}

export function KnowledgePage() {
  const loaded = useGet<Listing>("v1/knowledge", { everyMs: REFRESH_MS });
  const tabs = [
    { id: "entries", label: t("entries"), count: loaded.data?.entries.length },
    { id: "crawl", label: t("crawl") },
  ];
  const tab = chosenTab(tabs, useQuery().tab);
  const add = mayOperate() && (
    <DialogButton
      kind="primary"
      icon="plus"
      dialog={(onClose) => <AddEntry onAdded={loaded.reload} onClose={onClose} />}
    >
      {t("addEntry")}
    </DialogButton>
  );
  return (
    <Page heading={t("knowledge")} summary={t("knowledgeHelp")} actions={add}>
      <Tabs tabs={tabs} chosen={tab} />
      {tab === "crawl" ? <CrawlStatus /> : <Await loaded={loaded}>{(listing) => <Search listing={listing} />}</Await>}
    </Page>
  );
}
