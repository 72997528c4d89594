import type { Alert } from "../api/types";
import { Chip } from "../ui/Chip";
import { t } from "../words";

/** No alert is not a clean bill of health: a title can be steadily bad. So that state has no praise in it. */
export function HealthChip({ alerts, verdict }: { alerts: Alert[]; verdict: string | null }) {
  if (alerts.length > 0)
    return (
      <Chip tone="bad" icon="warning">
        {t("alertCount", { count: alerts.length })}
      </Chip>
    );
  return verdict === null ? <Chip tone="waiting">{t("noReportYet")}</Chip> : <Chip tone="plain">{t("noAlerts")}</Chip>;
}
