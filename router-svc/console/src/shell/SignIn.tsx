import { useState } from "preact/hooks";
import { hasStatus, messageOf, request, token } from "../api/client";
import { useAction } from "../lib/useAction";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { t } from "../words";
import { Brand, LanguageSelect } from "./Sidebar";

async function signIn(typed: string) {
  // A header can hold nothing else, and `fetch` would fail as if the router were away.
  if (!/^[ -~]+$/.test(typed)) throw new Error(t("tokenRefused"));
  await request("v1/me", { headers: { authorization: `Bearer ${typed}` } });
  if (typed === token.value) location.reload();
  token.set(typed);
}

export function SignIn() {
  const [typed, setTyped] = useState("");
  const { start, isBusy, error } = useAction();
  const submit = (event: Event) => {
    event.preventDefault();
    void start(() => signIn(typed.trim()));
  };
  return (
    <main class="alone">
      <div class="row apart">
        <Brand />
        <LanguageSelect />
      </div>
      <Panel>
        <form class="stack" onSubmit={submit}>
          <h1>{t("signIn")}</h1>
          <TextField
            label={t("token")}
            help={t("tokenHelp")}
            type="password"
            required
            value={typed}
            onChange={setTyped}
          />
          {error !== undefined && (
            <Notice tone="bad">{hasStatus(error, 401) ? t("tokenRefused") : messageOf(error)}</Notice>
          )}
          <Button kind="primary" isBusy={isBusy}>
            {t("signIn")}
          </Button>
        </form>
      </Panel>
    </main>
  );
}
