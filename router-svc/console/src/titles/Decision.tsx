// What a person decided about a flagged account.

import { may } from "../api/session";
import { decide } from "../api/titles";
import type { Decision, Flag } from "../api/types";
import { ActionButton } from "../ui/Button";
import { Chip } from "../ui/Chip";
import { t } from "../words";

export function DecisionChip({ flag }: { flag: Flag }) {
  if (flag.decision === "confirmed")
    return (
      <Chip tone="bad" icon="flag">
        {t("flag.confirmed")}
      </Chip>
    );
  if (flag.decision === "cleared") return <Chip tone="good">{t("flag.cleared")}</Chip>;
  return flag.new ? <Chip tone="caution">{t("flag.new")}</Chip> : <Chip tone="waiting">{t("flag.open")}</Chip>;
}

/** Each button keeps its place and its focus, and the one that was chosen takes its decision back. */
export function DecisionButtons({ title, flag, reload }: { title: string; flag: Flag; reload: () => Promise<void> }) {
  if (!may("submit")) return null;
  const button = (decision: Decision, usual: string) => {
    const isChosen = flag.decision === decision;
    const words = isChosen ? t("undo") : usual;
    const work = () => decide(title, flag.account, isChosen ? "open" : decision).then(reload);
    return (
      <ActionButton label={`${words}: ${flag.account}`} work={work}>
        {words}
      </ActionButton>
    );
  };
  return (
    <>
      {button("confirmed", t("confirm"))}
      {button("cleared", t("clear"))}
    </>
  );
}
