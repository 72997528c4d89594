// The home page: every watched title, worst first.

import { concernsTitles, startsOrEndsRun } from "../api/events";
import { may } from "../api/session";
import { TITLE_REFRESH_MS } from "../api/titles";
import type { Portfolio, RunPage } from "../api/types";
import { Samples } from "../data/Samples";
import { withQuery } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { LinkButton } from "../ui/Button";
import { Pager, SearchBox, useListQuery } from "../ui/Filters";
import { Page, Panel } from "../ui/Page";
import { Await, Empty, NoMatch } from "../ui/States";
import { Stats } from "../ui/Stats";
import { language, t } from "../words";
import { NewTitleButton } from "./NewTitleButton";
import { TitleTable } from "./TitleTable";

function Welcome() {
  return (
    <>
      <Panel>
        <Empty icon="titles" heading={t("noTitles")} text={t("noTitlesHelp")}>
          {may("submit") && (
            <LinkButton href="#/new" icon="upload">
              {t("uploadOwn")}
            </LinkButton>
          )}
        </Empty>
      </Panel>
      {may("submit") && <Samples />}
    </>
  );
}

function Totals({ portfolio }: { portfolio: Portfolio }) {
  const counts = useGet<RunPage>("v1/runs/search?limit=1", { after: startsOrEndsRun }).data?.counts;
  return (
    <Stats
      stats={[
        { label: t("titles"), value: portfolio.total },
        { label: t("withAlerts"), value: portfolio.with_alerts, warns: true },
        { label: t("runsInProgress"), value: counts?.running, href: "#/runs?state=running" },
        { label: t("deadLetters"), value: counts?.dead, href: "#/runs?state=dead", warns: true },
      ]}
    />
  );
}

export function PortfolioPage() {
  const list = useListQuery();
  const url = withQuery("v1/titles", { ...list, plots: true, language: language() });
  const loaded = useGet<Portfolio>(url, { after: concernsTitles, everyMs: TITLE_REFRESH_MS });
  return (
    <Page heading={t("titles")} summary={t("titlesHelp")} actions={<NewTitleButton />}>
      <Await loaded={loaded}>
        {(portfolio) =>
          portfolio.total === 0 && !list.q && !loaded.isStale ? (
            <Welcome />
          ) : (
            <>
              <Totals portfolio={portfolio} />
              <Panel isFlush actions={<SearchBox label={t("searchTitles")} />}>
                {portfolio.total === 0 ? <NoMatch /> : <TitleTable cards={portfolio.titles} />}
                <Pager total={portfolio.total} />
              </Panel>
            </>
          )
        }
      </Await>
    </Page>
  );
}
