import { messageOf } from "../api/client";
import type { Inspection } from "../api/runs";
import type { Pack } from "../api/types";
import { Explained } from "../forms/Explained";
import type { Loaded } from "../lib/useLoad";
import { Chip } from "../ui/Chip";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { Empty, Loading } from "../ui/States";
import { t } from "../words";

type Props = { reading: Loaded<Inspection | null>; pack: Pack | undefined; isUploading: boolean };

function Body({ reading, pack, isUploading }: Props) {
  if (reading.error !== undefined) {
    return (
      <Notice tone="bad" heading={t("cannotRead")}>
        <Explained text={messageOf(reading.error)} pack={pack} />
      </Notice>
    );
  }
  if (reading.data) {
    return (
      <>
        {!reading.data.details.is_likely && <Notice tone="caution">{t("unlikely")}</Notice>}
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
        <section class="reading" tabIndex={0} aria-label={t("howItIsRead")} aria-busy={reading.isStale}>
          {reading.data.text
            .trimEnd()
            .split("\n")
            .map((line, index) => (
              <p key={index} class={line.startsWith(" ") ? "inner" : undefined}>
                <Explained text={line.trim()} pack={pack} />
              </p>
            ))}
        </section>
      </>
    );
  }
  if (isUploading || (reading.isStale && pack)) return <Loading text={t("reading")} />;
  return <Empty icon="file" heading={t("nothingToRead")} text={t("nothingToReadHelp")} />;
}

export function Reading(props: Props) {
  const { data, isStale } = props.reading;
  const state = data && (isStale ? <Chip tone="busy">{t("reading")}</Chip> : <Chip tone="good">{t("file.read")}</Chip>);
  return (
    <Panel heading={t("howItIsRead")} actions={state}>
      <Body {...props} />
    </Panel>
  );
}
