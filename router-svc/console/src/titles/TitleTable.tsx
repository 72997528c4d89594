import { packNamed } from "../api/session";
import type { TitleCard } from "../api/types";
import { withoutFlags } from "../forms/controls";
import { difference, figure, metricLabel, NOTHING } from "../lib/format";
import { path, withQuery } from "../lib/paths";
import { Chip } from "../ui/Chip";
import { Drawn } from "../ui/Drawn";
import { Table } from "../ui/Table";
import { labelOf, t, verdictOf } from "../words";
import { HealthChip } from "./HealthChip";

const ALERTS_SHOWN = 2;

function Health({ card }: { card: TitleCard }) {
  return (
    <div class="health">
      <div class="row">
        <HealthChip {...card} />
        {card.new_flags > 0 && (
          <a href={withQuery(path`#/titles/${card.name}`, { tab: "flags" })}>
            <Chip tone="caution" icon="flag">
              {t("newFlagCount", { count: card.new_flags })}
            </Chip>
          </a>
        )}
      </div>
      {card.alerts.slice(0, ALERTS_SHOWN).map((alert) => (
        <p key={alert.id}>{withoutFlags(alert.text, packNamed(card.pack))}</p>
      ))}
    </div>
  );
}

function Lately({ card: { metric, value, change } }: { card: TitleCard }) {
  if (!metric || value === null) return <>{NOTHING}</>;
  return (
    <>
      <strong class="figure">{figure(value, metric)}</strong>{" "}
      {change !== null && <span class="soft unbroken">{difference(change, metric)}</span>}
      <small>{metricLabel(metric)}</small>
    </>
  );
}

export function TitleTable({ cards }: { cards: TitleCard[] }) {
  return (
    <>
      <Table
        label={t("titles")}
        rows={cards}
        keyOf={(card) => card.name}
        columns={[
          {
            heading: t("title"),
            kind: "main",
            cell: ({ name, pack }) => (
              <>
                <a href={path`#/titles/${name}`}>{name}</a>
                <small>{labelOf(pack)}</small>
              </>
            ),
          },
          { heading: t("alerts"), cell: (card) => <Health card={card} /> },
          { heading: t("windowVerdict"), cell: ({ verdict }) => (verdict ? verdictOf(verdict) : NOTHING) },
          { heading: t("lately"), kind: "short", cell: (card) => <Lately card={card} /> },
          {
            heading: t("trend"),
            kind: "short",
            cell: ({ sparkline, value }) => (sparkline && value !== null ? <Drawn html={sparkline} /> : NOTHING),
          },
        ]}
      />
      <p class="footnote">{t("latelyHelp")}</p>
    </>
  );
}
