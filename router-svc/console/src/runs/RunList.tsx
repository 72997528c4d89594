// Runs, as the router counts, searches, sorts and pages them.

import { useState } from "preact/hooks";
import { startsOrEndsRun } from "../api/events";
import { may, session } from "../api/session";
import type { RunCounts, RunPage } from "../api/types";
import { useQuery } from "../lib/address";
import { withQuery } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { LinkButton } from "../ui/Button";
import type { Option } from "../ui/Field";
import { FilterSelect, FilterToggles, Pager, SearchBox, useListQuery } from "../ui/Filters";
import { Panel } from "../ui/Page";
import { Await, Empty, NoMatch } from "../ui/States";
import { labelOf, t } from "../words";
import { RetryMany } from "./RetryMany";
import { RunTable } from "./RunTable";

function States({ counts }: { counts: RunCounts | undefined }) {
  const all = counts && counts.running + counts.ok + counts.not_ok + counts.failed + counts.cancelled;
  return (
    <FilterToggles
      name="state"
      label={t("state")}
      toggles={[
        { value: "", label: t("all"), count: all },
        { value: "running", label: t("state.running"), count: counts?.running },
        { value: "ok", label: t("state.ok"), count: counts?.ok },
        { value: "not-ok", label: t("state.not-ok"), count: counts?.not_ok },
        { value: "failed", label: t("state.failed"), count: counts?.failed },
        { value: "cancelled", label: t("state.cancelled"), count: counts?.cancelled },
        { value: "dead", label: t("deadLetters"), count: counts?.dead },
      ]}
    />
  );
}

function Filters() {
  const packs = session().packs.map(({ name }): Option => [name, labelOf(name)]);
  return (
    <>
      <SearchBox label={t("searchRuns")} />
      <FilterSelect name="pack" label={t("pack")} options={[["", t("allPacks")], ...packs]} />
      <FilterSelect
        name="sort"
        label={t("order")}
        options={[
          ["", t("newestFirst")],
          ["oldest", t("oldestFirst")],
          ["title", t("byTitle")],
          ["state", t("worstFirst")],
        ]}
      />
    </>
  );
}

function NoRuns({ state, isFiltered }: { state: string | undefined; isFiltered: boolean }) {
  if (state === "dead" && !isFiltered)
    return <Empty icon="check" heading={t("noDeadLetters")} text={t("deadLettersHelp")} />;
  if (state || isFiltered) return <NoMatch />;
  return (
    <Empty icon="runs" heading={t("noRuns")}>
      {may("submit") && (
        <LinkButton href="#/new" kind="primary" icon="plus">
          {t("newRun")}
        </LinkButton>
      )}
    </Empty>
  );
}

export function RunList({ batch, title }: { batch?: string; title?: string }) {
  const { state, pack, sort } = useQuery();
  const list = useListQuery();
  const filter = { q: list.q, state, pack, batch, title };
  const loaded = useGet<RunPage>(withQuery("v1/runs/search", { ...list, ...filter, sort }), { after: startsOrEndsRun });
  const [chosen, setChosen] = useState<string[]>([]);
  const selection = state === "dead" && may("submit") ? { chosen, setChosen } : undefined;
  return (
    <>
      <States counts={loaded.data?.counts} />
      <Panel isFlush actions={<Filters />}>
        <Await loaded={loaded}>
          {({ total, runs }) => (
            <div aria-busy={loaded.isStale}>
              {selection && (
                <RetryMany filter={filter} total={loaded.isStale ? 0 : total} {...selection} onDone={loaded.reload} />
              )}
              {total === 0 ? (
                <NoRuns state={state} isFiltered={Boolean(list.q || pack)} />
              ) : (
                <RunTable runs={runs} selection={selection} />
              )}
              {!loaded.isStale && <Pager total={total} />}
            </div>
          )}
        </Await>
      </Panel>
    </>
  );
}
