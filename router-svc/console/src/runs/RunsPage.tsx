import { setQuery, useQuery } from "../lib/address";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { t } from "../words";
import { RunList } from "./RunList";

export function RunsPage() {
  const { batch } = useQuery();
  const clear = batch && (
    <Button icon="cross" onClick={() => setQuery({ batch: "" })}>
      {t("batch")}: {batch}
    </Button>
  );
  return (
    <Page heading={t("runs")} actions={clear}>
      <RunList batch={batch} />
    </Page>
  );
}
