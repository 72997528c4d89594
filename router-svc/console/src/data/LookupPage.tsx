import { packNamed } from "../api/session";
import { Page } from "../ui/Page";
import { Empty } from "../ui/States";
import { t } from "../words";
import { Explorer } from "./Explorer";

/** Look-ups with no data set. */
export function LookupPage({ packName }: { packName: string }) {
  const pack = packNamed(packName);
  return (
    <Page heading={t("lookUp")} parent={{ href: "#/data", label: t("data") }} summary={t("lookupPageHelp")}>
      {pack?.inputs.some((input) => input.lookup) ? (
        <Explorer pack={pack} />
      ) : (
        <Empty icon="warning" heading={t("noSuchPage")} />
      )}
    </Page>
  );
}
