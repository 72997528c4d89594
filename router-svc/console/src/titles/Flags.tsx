import type { Flag } from "../api/types";
import { useQuery } from "../lib/address";
import { day, NOTHING, percent } from "../lib/format";
import { FilterToggles, Pager, SearchBox, usePageOf } from "../ui/Filters";
import { Panel } from "../ui/Page";
import { Empty, NoMatch } from "../ui/States";
import { Table } from "../ui/Table";
import { labelOf, t } from "../words";
import { DecisionButtons, DecisionChip } from "./Decision";
import type { TitleProps } from "./TitlePage";

const STATES = ["new", "open", "confirmed", "cleared"] as const;

function isIn(flag: Flag, state: string | undefined): boolean {
  return !state || (state === "new" ? flag.new : flag.decision === state);
}

/** An order that no decision changes, so that a row stays under the pointer. */
function likeliestFirst(a: Flag, b: Flag): number {
  return (
    b.last_flagged.localeCompare(a.last_flagged) ||
    (b.probability ?? 0) - (a.probability ?? 0) ||
    a.account.localeCompare(b.account)
  );
}

export function Flags({ title, reload }: TitleProps) {
  const { state, q = "" } = useQuery();
  const found = title.flags.filter((flag) => flag.account.toLowerCase().includes(q.trim().toLowerCase()));
  const flags = found.filter((flag) => isIn(flag, state)).sort(likeliestFirst);
  const page = usePageOf(flags);
  if (title.flags.length === 0) return <Empty icon="flag" heading={t("noFlags")} />;
  const toggles = STATES.map((value) => ({
    value,
    label: t(`flag.${value}`),
    count: found.filter((flag) => isIn(flag, value)).length,
  }));
  return (
    <>
      <FilterToggles
        name="state"
        label={t("decision")}
        toggles={[{ value: "", label: t("all"), count: found.length }, ...toggles]}
      />
      <Panel isFlush actions={<SearchBox label={t("searchAccounts")} />}>
        {flags.length === 0 ? (
          <NoMatch />
        ) : (
          <Table
            label={t("flaggedAccounts")}
            rows={page}
            keyOf={(flag) => `${flag.kind} ${flag.account}`}
            columns={[
              { heading: t("account"), kind: "main", cell: (flag) => flag.account },
              { heading: t("suspicion"), cell: (flag) => labelOf(flag.kind) },
              {
                heading: t("probability"),
                kind: "number",
                cell: ({ probability }) => (probability === null ? NOTHING : percent(probability)),
              },
              { heading: t("lastFlagged"), kind: "short", cell: (flag) => day(flag.last_flagged) },
              { heading: t("decision"), kind: "short", cell: (flag) => <DecisionChip flag={flag} /> },
              {
                heading: t("actions"),
                kind: "controls",
                cell: (flag) => (
                  <div class="row end">
                    <DecisionButtons title={title.name} flag={flag} reload={reload} />
                  </div>
                ),
              },
            ]}
          />
        )}
        <Pager total={flags.length} />
      </Panel>
    </>
  );
}
