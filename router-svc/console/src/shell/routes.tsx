// The page at each address.

import { AdminPage } from "../admin/AdminPage";
import { may, mayOperate } from "../api/session";
import { NewRunPage } from "../ask/NewRunPage";
import { BatchesPage } from "../batches/BatchesPage";
import { BatchPage } from "../batches/BatchPage";
import { ClusterPage } from "../cluster/ClusterPage";
import { DataPage } from "../data/DataPage";
import { DatasetPage } from "../data/DatasetPage";
import { LookupPage } from "../data/LookupPage";
import { KnowledgePage } from "../knowledge/KnowledgePage";
import type { Address } from "../lib/address";
import { RunPage } from "../runs/RunPage";
import { RunsPage } from "../runs/RunsPage";
import { KeptReportPage } from "../titles/KeptReportPage";
import { PortfolioPage } from "../titles/PortfolioPage";
import { TitlePage } from "../titles/TitlePage";
import { LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { Empty } from "../ui/States";
import { t } from "../words";

function NoPage({ heading, text }: { heading: string; text: string }) {
  return (
    <Page heading={heading}>
      <Empty icon="warning" heading={text}>
        <LinkButton href="#/">{t("titles")}</LinkButton>
      </Empty>
    </Page>
  );
}

export function pageAt({ parts, query }: Address) {
  const [section = "titles", name, part, id] = parts;
  const forbidden = <NoPage heading={t("notAllowed")} text={t("notAllowedHelp")} />;
  switch (section) {
    case "titles":
      if (!name) return <PortfolioPage />;
      return part === "reports" && id ? <KeptReportPage name={name} runId={id} /> : <TitlePage name={name} />;
    case "new":
      return may("submit") ? <NewRunPage key={query.run} runId={query.run} /> : forbidden;
    case "data":
      return name ? <DatasetPage id={name} /> : <DataPage />;
    case "lookup":
      return may("submit") ? <LookupPage packName={name ?? ""} /> : forbidden;
    case "runs":
      return name ? <RunPage id={name} /> : <RunsPage />;
    // An earlier release gave runs this address.
    case "run":
      return <RunPage key={query.id} id={query.id ?? ""} />;
    case "batches":
      return name ? <BatchPage name={name} /> : <BatchesPage />;
    case "cluster":
      return <ClusterPage />;
    case "knowledge":
      return <KnowledgePage />;
    case "admin":
      return mayOperate() ? <AdminPage /> : forbidden;
    default:
      return <NoPage heading={t("notFound")} text={t("noSuchPage")} />;
  }
}
