import { useEffect, useState } from "preact/hooks";
import { token } from "../api/client";
import { connection } from "../api/events";
import { may, mayOperate, session } from "../api/session";
import { address } from "../lib/address";
import { useStore } from "../lib/store";
import { Button, LinkButton } from "../ui/Button";
import { Chip } from "../ui/Chip";
import { LANGUAGES, Options } from "../ui/Field";
import { Icon } from "../ui/Icon";
import { chosenLanguage, language, t } from "../words";

const SECTIONS = ["titles", "data", "runs", "batches", "cluster", "knowledge", "admin"] as const;

export function Brand() {
  return (
    <a class="brand" href="#/">
      <Icon name="logo" />
      Questline
    </a>
  );
}

export function LanguageSelect() {
  return (
    <select
      aria-label={t("language")}
      value={language()}
      onChange={(event) => chosenLanguage.set(event.currentTarget.value)}
    >
      <Options options={LANGUAGES} />
    </select>
  );
}

function Account() {
  const { me, info } = session();
  const state = useStore(connection);
  return (
    <div class="account">
      {state === "live" && <Chip tone="good">{t("live")}</Chip>}
      {state === "lost" && <Chip tone="caution">{t("reconnecting")}</Chip>}
      <LanguageSelect />
      {me.has_token && (
        <span>
          <strong>{me.name}</strong> · {t(`role.${me.role}`)}
        </span>
      )}
      {me.has_token && <Button onClick={() => token.set("")}>{t("signOut")}</Button>}
      <small>{t("versionIs", { version: info.version })}</small>
    </div>
  );
}

/** On a phone it is a bar, whose button opens the rest. */
export function Sidebar() {
  const here = useStore(address);
  const [isOpen, setOpen] = useState(false);
  useEffect(() => address.listen(() => setOpen(false)), []);
  const current = here.parts[0] ?? "titles";
  return (
    <header class={isOpen ? "sidebar open" : "sidebar"}>
      <div class="row apart">
        <Brand />
        <button type="button" class="button quiet menu" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="menu" />
          {t("menu")}
        </button>
      </div>
      <nav aria-label={t("menu")}>
        {may("submit") && (
          <LinkButton href="#/new" kind="primary" icon="plus">
            {t("newRun")}
          </LinkButton>
        )}
        {SECTIONS.filter((section) => section !== "admin" || mayOperate()).map((section) => (
          <a
            key={section}
            class="section"
            href={section === "titles" ? "#/" : `#/${section}`}
            aria-current={section === current ? "page" : undefined}
          >
            <Icon name={section} />
            {t(section)}
          </a>
        ))}
      </nav>
      <Account />
    </header>
  );
}
