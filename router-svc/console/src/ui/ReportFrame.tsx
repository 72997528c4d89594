import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { getText } from "../api/client";
import { useLoad } from "../lib/useLoad";
import { t } from "../words";
import { Await } from "./States";

/** No script may run in it. It shares the console's origin only so that the console can measure it. */
const SANDBOX = "allow-same-origin allow-popups allow-popups-to-escape-sandbox";

function openSourcesInNewTabs(report: Document) {
  for (const link of report.querySelectorAll<HTMLAnchorElement>('a[href]:not([href^="#"])')) {
    link.target = "_blank";
    link.rel = "noreferrer";
  }
}

function Frame({ html }: { html: string }) {
  const source = useMemo(() => URL.createObjectURL(new Blob([html], { type: "text/html;charset=utf-8" })), [html]);
  const [height, setHeight] = useState<number>();
  const observer = useRef<ResizeObserver>();
  useEffect(
    () => () => {
      URL.revokeObjectURL(source);
      observer.current?.disconnect();
    },
    [source],
  );
  // The frame grows to its report, so that the page has one scroll bar.
  const adopt = (report: Document | null) => {
    if (!report) return;
    openSourcesInNewTabs(report);
    observer.current = new ResizeObserver(() => setHeight(report.documentElement.offsetHeight + 1));
    observer.current.observe(report.documentElement);
  };
  return (
    <iframe
      class="report"
      title={t("report")}
      sandbox={SANDBOX}
      src={source}
      style={{ height }}
      onLoad={(event) => adopt(event.currentTarget.contentDocument)}
    />
  );
}

export function ReportFrame({ url }: { url: string }) {
  const loaded = useLoad(url, (signal) => getText(url, signal));
  return <Await loaded={loaded}>{(html) => <Frame html={html} />}</Await>;
}
