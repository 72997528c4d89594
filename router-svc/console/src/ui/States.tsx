// What a view shows when it is empty, loading or failing.

import type { ComponentChildren } from "preact";
import { ApiError, hasStatus, messageOf } from "../api/client";
import type { Loaded } from "../lib/useLoad";
import { t } from "../words";
import { ActionButton } from "./Button";
import { Icon, type IconName } from "./Icon";
import { Notice } from "./Notice";

type EmptyProps = { icon?: IconName; heading: string; text?: string; children?: ComponentChildren };

export function Empty({ icon = "search", heading, text, children }: EmptyProps) {
  return (
    <div class="blank">
      <Icon name={icon} />
      <strong>{heading}</strong>
      {text && <p class="soft">{text}</p>}
      {children}
    </div>
  );
}

export function NoMatch() {
  return <Empty heading={t("noMatch")} text={t("noMatchHelp")} />;
}

export function Loading({ text = t("loading") }: { text?: string }) {
  return (
    <output class="blank loading">
      <Icon name="spinner" />
      {text}
    </output>
  );
}

export function LoadError({ loaded: { error, reload, data } }: { loaded: Loaded<unknown> }) {
  if (error === undefined) return null;
  const isPassing = error instanceof ApiError && error.isPassing;
  const heading = hasStatus(error, 404) ? t("notFound") : data === undefined ? t("cannotLoad") : t("outOfDate");
  return (
    <Notice tone="bad" heading={heading} actions={<ActionButton work={reload}>{t("tryAgain")}</ActionButton>}>
      {messageOf(error)}
      {isPassing && <div>{t("keepsTrying")}</div>}
    </Notice>
  );
}

/** Draws data once it has come. It stays in view through an outage, under a warning. */
export function Await<Data>({
  loaded,
  children,
}: {
  loaded: Loaded<Data>;
  children: (data: Data) => ComponentChildren;
}) {
  return (
    <>
      <LoadError loaded={loaded} />
      {loaded.data === undefined ? loaded.error === undefined && <Loading /> : children(loaded.data)}
    </>
  );
}
