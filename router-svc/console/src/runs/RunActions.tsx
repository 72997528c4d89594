import { send } from "../api/client";
import { canAskAgain } from "../api/datasets";
import { hasEnded } from "../api/runs";
import { may, packNamed } from "../api/session";
import { AskAgain } from "../ask/AskAgain";
import { go } from "../lib/address";
import { path, withQuery } from "../lib/paths";
import { WatchButton } from "../titles/WatchButton";
import { ActionButton, LinkButton } from "../ui/Button";
import { DeleteButton, DialogButton } from "../ui/Dialog";
import { t } from "../words";
import type { RunProps } from "./RunPage";

/** What can be done next with a run's data. */
function NextSteps({ run, origin }: RunProps) {
  const pack = packNamed(run.decision.pack);
  if (!origin || !pack) return null;
  const { request, dataset } = origin;
  if (!canAskAgain(request))
    return run.title ? <LinkButton href={path`#/titles/${run.title}`}>{t("openTitle")}</LinkButton> : null;
  if (!may("submit")) return null;
  const inDataset = (tab: string) => withQuery(path`#/data/${dataset?.id ?? ""}`, { tab });
  return (
    <>
      <DialogButton
        kind="primary"
        icon="again"
        dialog={(onClose) => <AskAgain runId={run.run_id} origin={origin} pack={pack} onClose={onClose} />}
      >
        {t("askAgain")}
      </DialogButton>
      {dataset && pack.inputs.some((input) => input.lookup) && (
        <LinkButton icon="search" href={inDataset("explore")}>
          {t("explore")}
        </LinkButton>
      )}
      {dataset && pack.watching.revision && (
        <LinkButton icon="file" href={inDataset("draft")}>
          {t("checkDraft")}
        </LinkButton>
      )}
      <WatchButton request={request} dataset={dataset} />
    </>
  );
}

export function RunActions(props: RunProps) {
  const { run, reload } = props;
  const url = path`v1/runs/${run.run_id}`;
  // Cancel keeps its place once it has worked, so that a second click lands on nothing else.
  if (!hasEnded(run) || run.status === "cancelled") {
    const cancel = () => send("POST", `${url}/cancel`).then(reload);
    return may("submit") ? (
      <ActionButton icon="cross" isOff={hasEnded(run)} work={cancel}>
        {t("cancelRun")}
      </ActionButton>
    ) : null;
  }
  return (
    <>
      {run.status === "finished" && <NextSteps {...props} />}
      <DeleteRun id={run.run_id} />
    </>
  );
}

export function DeleteRun({ id }: { id: string }) {
  if (!may("admin")) return null;
  const remove = () => send("DELETE", path`v1/runs/${id}`).then(() => go("#/runs"));
  return (
    <DeleteButton heading={t("deleteRun")} warning={t("deleteRunWarning")} work={remove}>
      {t("delete")}
    </DeleteButton>
  );
}
