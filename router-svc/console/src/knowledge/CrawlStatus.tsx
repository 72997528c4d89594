import type { Crawl, CrawlSource } from "../api/types";
import { moment } from "../lib/format";
import { useGet } from "../lib/useLoad";
import { StateChip } from "../runs/StateChip";
import { Panel } from "../ui/Page";
import { Await, Empty } from "../ui/States";
import { Table } from "../ui/Table";
import { labelOf, t } from "../words";

const REFRESH_MS = 10_000;

function Sources({ sources }: { sources: CrawlSource[] }) {
  if (sources.length === 0) return <Empty icon="knowledge" heading={t("noCrawl")} text={t("noCrawlHelp")} />;
  return (
    <Table
      label={t("sources")}
      rows={sources}
      keyOf={(source) => source.name}
      columns={[
        {
          heading: t("name"),
          kind: "main",
          cell: ({ name, kind }) => (
            <>
              {name}
              <small>{kind}</small>
            </>
          ),
        },
        { heading: t("state"), kind: "short", cell: ({ error }) => <StateChip state={error ? "failed" : "ok"} /> },
        {
          heading: t("outcome"),
          cell: ({ error, added, known, left_out }) => error ?? t("crawlCounts", { added, known, left_out }),
        },
        { heading: t("lastCrawl"), kind: "short", cell: (source) => moment(source.last_attempt) },
        { heading: t("lastSuccess"), kind: "short", cell: (source) => moment(source.last_success) },
      ]}
    />
  );
}

export function CrawlStatus() {
  const loaded = useGet<Crawl>("v1/crawl", { everyMs: REFRESH_MS });
  return (
    <Await loaded={loaded}>
      {({ sources, gaps }) => (
        <>
          <Panel isFlush heading={t("sources")}>
            <Sources sources={sources} />
          </Panel>
          {gaps.length > 0 && (
            <Panel isFlush heading={t("gaps")}>
              <Table
                label={t("gaps")}
                rows={gaps}
                keyOf={(gap) => `${gap.pack} ${gap.topic}`}
                columns={[
                  { heading: t("topics"), kind: "main", cell: (gap) => gap.topic },
                  { heading: t("pack"), kind: "short", cell: (gap) => labelOf(gap.pack) },
                ]}
              />
            </Panel>
          )}
        </>
      )}
    </Await>
  );
}
