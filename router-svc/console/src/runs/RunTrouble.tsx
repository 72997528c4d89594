// Why a run has no report to rely on, and what can be done about it.

import { messageOf } from "../api/client";
import { canAskAgain, provide } from "../api/datasets";
import { canRetry, failureOf, hasEnded, retry } from "../api/runs";
import { may, packNamed } from "../api/session";
import { upload } from "../api/transfer";
import { DropZone } from "../files/DropZone";
import { partsOf } from "../files/parts";
import type { Picked } from "../files/picked";
import { Explained } from "../forms/Explained";
import { path, withQuery } from "../lib/paths";
import { useAction } from "../lib/useAction";
import { ActionButton, LinkButton } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { t } from "../words";
import { DeleteRun } from "./RunActions";
import type { RunProps } from "./RunPage";

function MissingFiles({ run, origin, reload }: RunProps) {
  const { start, error } = useAction();
  const lost = origin?.request.files?.filter((file) => run.missing_inputs.includes(file.blob.hash)) ?? [];
  const resend = (picked: Picked[]) =>
    start(async () => {
      for (const part of partsOf(picked, packNamed(run.decision.pack)?.files ?? [])) await upload(part.content);
      await reload();
    });
  const restore = may("submit") && origin?.dataset && (
    <ActionButton work={() => provide(origin.dataset).then(reload)}>{t("useKeptCopy")}</ActionButton>
  );
  return (
    <>
      <Notice tone="caution" heading={t("filesLost")} actions={restore}>
        {lost.map((file) => file.name).join(", ")}
      </Notice>
      {may("submit") && <DropZone text={t("dropLost")} onPick={resend} />}
      {error !== undefined && <Notice tone="bad">{messageOf(error)}</Notice>}
    </>
  );
}

export function RunTrouble(props: RunProps) {
  const { run, origin, reload } = props;
  if (run.status === "needs-input") return <MissingFiles {...props} />;
  const failure = failureOf(run);
  const retryButton = may("submit") && canRetry(run) && (
    <ActionButton
      icon="again"
      work={() =>
        provide(origin?.dataset)
          .then(() => retry(run.run_id))
          .then(reload)
      }
    >
      {t("retry")}
    </ActionButton>
  );
  if (run.status === "cancelled") {
    return (
      <Notice
        tone="plain"
        heading={t("wasCancelled")}
        actions={
          <>
            {retryButton}
            <DeleteRun id={run.run_id} />
          </>
        }
      />
    );
  }
  if (!hasEnded(run) || (!failure && run.ok)) return null;
  const isTitlesOwn = origin !== undefined && !canAskAgain(origin.request);
  const hrefOf = (focus: string) =>
    isTitlesOwn
      ? withQuery(path`#/titles/${run.title ?? ""}`, { tab: focus === "files" ? "files" : "definition", focus })
      : withQuery("#/new", { run: run.run_id, focus });
  const replace = may("submit") && failure?.cause === "bad_input" && (
    <LinkButton kind="primary" href={hrefOf("files")}>
      {t("replaceFile")}
    </LinkButton>
  );
  const heading = run.status === "failed" ? t("runFailed") : run.ok ? t("stepFailed") : t("verdictDoesNotStand");
  return (
    <Notice tone={run.ok ? "caution" : "bad"} heading={heading} actions={retryButton || replace}>
      <Explained
        text={failure?.message ?? run.degradation.limitations.join(" ")}
        pack={packNamed(run.decision.pack)}
        hrefOf={hrefOf}
      />
    </Notice>
  );
}
