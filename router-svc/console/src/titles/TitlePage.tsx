import { messageOf } from "../api/client";
import { concernsTitles } from "../api/events";
import { may } from "../api/session";
import { TITLE_REFRESH_MS, titleUrl } from "../api/titles";
import { download } from "../api/transfer";
import type { Title } from "../api/types";
import { useQuery } from "../lib/address";
import { path, withQuery } from "../lib/paths";
import { useGet } from "../lib/useLoad";
import { RunList } from "../runs/RunList";
import { ActionButton, Button, LinkButton } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { chosenTab, Page, Tabs } from "../ui/Page";
import { Await } from "../ui/States";
import { language, t } from "../words";
import { AboutTitle } from "./AboutTitle";
import { Definition } from "./Definition";
import { Flags } from "./Flags";
import { HealthChip } from "./HealthChip";
import { Marks } from "./Marks";
import { Overview } from "./Overview";
import { TitleFiles } from "./TitleFiles";
import { useCheck } from "./useCheck";

export type TitleProps = { title: Title; reload: () => Promise<void> };

function Sections(props: TitleProps) {
  const { title } = props;
  const tabs = [
    { id: "overview", label: t("overview") },
    { id: "marks", label: t("marks"), count: title.marks.length },
    { id: "flags", label: t("flags"), count: title.flags.length },
    { id: "files", label: t("files"), count: title.files.length },
    { id: "runs", label: t("runs") },
    { id: "definition", label: t("definition") },
  ];
  const tab = chosenTab(tabs, useQuery().tab);
  const error = title.last_check?.error;
  return (
    <>
      {error && (
        <Notice tone="bad" heading={t("lastCheckFailed")}>
          <AboutTitle title={title} text={error} />
        </Notice>
      )}
      <Tabs tabs={tabs} chosen={tab} />
      {tab === "overview" && <Overview title={title} />}
      {tab === "marks" && <Marks {...props} />}
      {tab === "flags" && <Flags {...props} />}
      {tab === "files" && <TitleFiles {...props} />}
      {tab === "runs" && <RunList title={title.name} />}
      {tab === "definition" && <Definition {...props} />}
    </>
  );
}

export function TitlePage({ name }: { name: string }) {
  const url = withQuery(titleUrl(name), { plots: true, language: language() });
  const loaded = useGet<Title>(url, { after: concernsTitles, everyMs: TITLE_REFRESH_MS });
  const check = useCheck(name, loaded.reload);
  const title = loaded.data;
  const actions = title && (
    <>
      {title.run_id && (
        <LinkButton icon="file" href={path`#/titles/${name}/reports/${title.run_id}`}>
          {t("latestReport")}
        </LinkButton>
      )}
      <ActionButton icon="download" work={() => download(`${titleUrl(name)}/history.csv`, "history.csv")}>
        history.csv
      </ActionButton>
      {may("submit") && (
        <Button kind="primary" icon="runs" isBusy={check.isBusy} onClick={check.start}>
          {t("runNow")}
        </Button>
      )}
    </>
  );
  return (
    <Page
      heading={name}
      parent={{ href: "#/", label: t("titles") }}
      badge={title && <HealthChip {...title} />}
      actions={actions}
    >
      {check.isBusy && <Notice tone="busy">{t("checking")}</Notice>}
      {check.error !== undefined && <Notice tone="bad">{messageOf(check.error)}</Notice>}
      <Await loaded={loaded}>{(title) => <Sections title={title} reload={loaded.reload} />}</Await>
    </Page>
  );
}
