import { path } from "../lib/paths";
import { Downloads } from "../ui/Downloads";
import { Page } from "../ui/Page";
import { ReportFrame } from "../ui/ReportFrame";
import { t } from "../words";

const KEPT_FILES = ["report.html", "report.md", "report.json"];

/** A report that a title keeps, even after its run has expired. Alerts link here. */
export function KeptReportPage({ name, runId }: { name: string; runId: string }) {
  const folder = path`v1/titles/${name}/reports/${runId}`;
  return (
    <Page
      heading={t("reportOn", { name })}
      parent={{ href: path`#/titles/${name}`, label: name }}
      actions={<Downloads folder={folder} names={KEPT_FILES} />}
    >
      <ReportFrame url={`${folder}/report.html`} />
    </Page>
  );
}
