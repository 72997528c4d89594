// The accounts that a run flagged. A decision on one is kept by the watched title.

import { get, getText, hasStatus } from "../api/client";
import { canAskAgain, lastingInputs, type Origin, provide } from "../api/datasets";
import { startRun } from "../api/runs";
import { may, packNamed } from "../api/session";
import { titleUrl } from "../api/titles";
import type { Run, Title } from "../api/types";
import { csvRows } from "../lib/csv";
import { percent } from "../lib/format";
import { path } from "../lib/paths";
import { useLoad } from "../lib/useLoad";
import { DecisionButtons, DecisionChip } from "../titles/Decision";
import { WatchButton } from "../titles/WatchButton";
import { ActionButton } from "../ui/Button";
import { Pager, usePageOf } from "../ui/Filters";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { Await, Empty } from "../ui/States";
import { Table } from "../ui/Table";
import { t } from "../words";

/** Its first two columns are the account and the probability. */
export const FLAGGED_FILE = "flagged.csv";
const PLAYER_INPUT = "player";

type Props = { run: Run; origin: Origin | undefined };
type Flagged = { rows: string[][]; title: Title | undefined };

async function loadFlagged(run: Run, signal: AbortSignal): Promise<Flagged> {
  const rows = csvRows(await getText(path`v1/runs/${run.run_id}/files/${FLAGGED_FILE}`, signal)).slice(1);
  if (run.title === null) return { rows, title: undefined };
  try {
    return { rows, title: await get<Title>(titleUrl(run.title), signal) };
  } catch (error) {
    if (hasStatus(error, 404)) return { rows, title: undefined };
    throw error;
  }
}

function OpenPlayer({ account, run, origin }: Props & { account: string }) {
  const takesPlayer = packNamed(run.decision.pack)?.inputs.some((input) => input.name === PLAYER_INPUT);
  if (!origin || !takesPlayer || !may("submit") || !canAskAgain(origin.request)) return null;
  const open = async () => {
    await provide(origin.dataset);
    // Flags come from the whole log, so a chosen period may hold none of this account's matches.
    const inputs = { ...lastingInputs({ ...origin.request, pack: run.decision.pack }), [PLAYER_INPUT]: account };
    await startRun({ ...origin.request, query: t("isSmurf"), inputs });
  };
  return (
    <ActionButton label={`${t("openPlayer")}: ${account}`} work={open}>
      {t("openPlayer")}
    </ActionButton>
  );
}

function FlagTable({ rows, title, reload, ...props }: Props & Flagged & { reload: () => Promise<void> }) {
  const flagOf = (account: string) => title?.flags.find((flag) => flag.account === account);
  const state = ([account = ""]: string[]) => {
    const flag = flagOf(account);
    return flag ? <DecisionChip flag={flag} /> : <span class="soft">{t("notFlaggedByTitle")}</span>;
  };
  const controls = ([account = ""]: string[]) => {
    const flag = flagOf(account);
    return (
      <div class="row end">
        {title && flag && <DecisionButtons title={title.name} flag={flag} reload={reload} />}
        <OpenPlayer account={account} {...props} />
      </div>
    );
  };
  return (
    <Panel isFlush heading={t("flaggedAccounts")}>
      <Table
        label={t("flaggedAccounts")}
        rows={usePageOf(rows)}
        keyOf={([account = ""]) => account}
        columns={[
          { heading: t("account"), kind: "main", cell: ([account]) => account },
          { heading: t("probability"), kind: "number", cell: ([, probability]) => percent(Number(probability)) },
          title !== undefined && { heading: t("decision"), cell: state },
          { heading: t("actions"), kind: "controls", cell: controls },
        ]}
      />
      <Pager total={rows.length} />
    </Panel>
  );
}

export function RunFlags(props: Props) {
  const loaded = useLoad(props.run.run_id, (signal) => loadFlagged(props.run, signal));
  const watch = props.origin && <WatchButton {...props.origin} tab="flags" />;
  return (
    <Await loaded={loaded}>
      {(flagged) =>
        flagged.rows.length === 0 ? (
          <Empty icon="flag" heading={t("noFlags")} />
        ) : (
          <>
            {!flagged.title && (
              <Notice tone="info" actions={watch}>
                {t("watchToDecide")}
              </Notice>
            )}
            <FlagTable {...props} {...flagged} reload={loaded.reload} />
          </>
        )
      }
    </Await>
  );
}
