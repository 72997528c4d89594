import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../api/client";
import { type Address, address } from "../lib/address";
import { useStore } from "../lib/store";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Toast } from "../ui/Toast";
import { t } from "../words";
import { pageAt } from "./routes";
import { Sidebar } from "./Sidebar";

/** A page that fails to draw leaves the navigation working. */
function View({ here }: { here: Address }) {
  const [error, reset] = useErrorBoundary((cause) => console.error(cause));
  if (!error) return pageAt(here);
  return (
    <Notice tone="bad" heading={t("cannotLoad")} actions={<Button onClick={reset}>{t("tryAgain")}</Button>}>
      {messageOf(error)}
    </Notice>
  );
}

export function Shell() {
  const here = useStore(address);
  const main = useRef<HTMLElement>(null);
  const shown = useRef(here.base);
  // The keyboard goes on from the new page, and not from the link that opened it.
  useLayoutEffect(() => {
    if (shown.current !== here.base) main.current?.focus({ preventScroll: true });
    shown.current = here.base;
  }, [here.base]);
  // A file that is dropped beside its place would replace the console.
  const ignoreFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
  return (
    <div class="shell">
      <button type="button" class="button skip" onClick={() => main.current?.focus()}>
        {t("skip")}
      </button>
      <Sidebar />
      <main ref={main} tabIndex={-1} onDragOver={ignoreFiles} onDrop={ignoreFiles}>
        <View key={here.base} here={here} />
        <Toast />
      </main>
    </div>
  );
}
