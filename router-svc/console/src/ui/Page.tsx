// The frame of a view.

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { address } from "../lib/address";
import { number } from "../lib/format";
import { withQuery } from "../lib/paths";
import { t } from "../words";

type Props = {
  heading: string;
  parent?: { href: string; label: string };
  badge?: ComponentChildren;
  summary?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
};

export function Page({ heading, parent, badge, summary, actions, children }: Props) {
  useEffect(() => {
    document.title = `${heading} · Questline`;
  }, [heading]);
  return (
    <div class="page">
      <header class="page-head">
        <div>
          {parent && (
            <a class="parent" href={parent.href}>
              {parent.label}
            </a>
          )}
          <div class="row">
            <h1>{heading}</h1>
            {badge}
          </div>
          {summary && <p class="soft">{summary}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

type PanelProps = { heading?: string; actions?: ComponentChildren; isFlush?: boolean; children: ComponentChildren };

/** `isFlush` lets a table reach the panel's edges. */
export function Panel({ heading, actions, isFlush, children }: PanelProps) {
  return (
    <section class="panel">
      {(heading || actions) && (
        <div class="panel-head">
          {heading && <h2>{heading}</h2>}
          {actions}
        </div>
      )}
      <div class={isFlush ? undefined : "panel-body stack"}>{children}</div>
    </section>
  );
}

export type Tab = { id: string; label: string; count?: number };

/** The tab that the address names, or else the first. */
export function chosenTab(tabs: (Tab | false)[], asked: string | undefined): string | undefined {
  const shown = tabs.filter((tab) => tab !== false);
  return (shown.find((tab) => tab.id === asked) ?? shown[0])?.id;
}

export function Tabs({ tabs, chosen }: { tabs: (Tab | false)[]; chosen: string | undefined }) {
  return (
    <nav class="tabs" aria-label={t("sections")}>
      {tabs
        .filter((tab) => tab !== false)
        .map(({ id, label, count }) => (
          <a
            key={id}
            href={withQuery(address.value.base, { tab: id })}
            aria-current={id === chosen ? "page" : undefined}
          >
            {label} {count ? <span class="count">{number(count)}</span> : null}
          </a>
        ))}
    </nav>
  );
}

export function Facts({ facts }: { facts: ([label: string, value: ComponentChildren] | false)[] }) {
  return (
    <dl class="facts">
      {facts
        .filter((fact) => fact !== false)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
