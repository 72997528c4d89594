// Says how an action ended, when the page has no better place for it.

import { useEffect } from "preact/hooks";
import { address } from "../lib/address";
import { Store, useStore } from "../lib/store";
import { t } from "../words";
import { Icon } from "./Icon";

const SHOWN_MS = 5000;
const latest = new Store<{ text: string; isError: boolean } | undefined>(undefined);
address.listen(() => latest.value?.isError && dismiss());

export function announce(text: string, isError = false) {
  latest.set({ text, isError });
}

export function dismiss() {
  latest.set(undefined);
}

export function Toast() {
  const toast = useStore(latest);
  useEffect(() => {
    if (!toast || toast.isError) return;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div class="toast-place" aria-live="polite">
      {toast && (
        <div class={`toast ${toast.isError ? "bad" : "good"}`}>
          <Icon name={toast.isError ? "warning" : "check"} />
          <span>{toast.text}</span>
          <button type="button" class="button quiet" aria-label={t("close")} onClick={dismiss}>
            <Icon name="cross" />
          </button>
        </div>
      )}
    </div>
  );
}
