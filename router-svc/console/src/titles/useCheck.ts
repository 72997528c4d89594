// "Run now", for a title's page.

import { useEffect } from "preact/hooks";
import { checkTitle } from "../api/titles";
import { useAction } from "../lib/useAction";
import { announce } from "../ui/Toast";
import { t } from "../words";

const awaited = new Set<string>();

/** The title's page will run it as it opens. An address must not, or a link could start work. */
export function checkOnArrival(name: string) {
  awaited.add(name);
}

export function useCheck(name: string, reload: () => Promise<void>) {
  const action = useAction();
  const start = () =>
    action.start(async () => {
      const check = await checkTitle(name);
      await reload();
      if (!check.error) announce(check.run_id ? t("checkDone") : t("nothingNew"));
    });
  useEffect(() => {
    if (awaited.delete(name)) void start();
  }, [name]);
  return { ...action, start };
}
