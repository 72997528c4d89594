import { send } from "../api/client";
import { may } from "../api/session";
import type { TitleFile } from "../api/types";
import { bytes, moment } from "../lib/format";
import { Chip, type Tone } from "../ui/Chip";
import { DeleteButton } from "../ui/Dialog";
import { Pager, usePageOf } from "../ui/Filters";
import { Panel } from "../ui/Page";
import { Empty } from "../ui/States";
import { Table } from "../ui/Table";
import { labelOf, t } from "../words";
import { AboutTitle } from "./AboutTitle";
import { fileUrl, PushFiles } from "./PushFiles";
import type { TitleProps } from "./TitlePage";

const TONES: Record<TitleFile["status"], Tone> = {
  waiting: "waiting",
  read: "good",
  copy: "plain",
  expired: "plain",
  refused: "bad",
};

export function TitleFiles({ title, reload }: TitleProps) {
  const page = usePageOf(title.files.toReversed());
  const name = (file: TitleFile) => (
    <>
      {file.name}
      {file.cause && (
        <small>
          <AboutTitle title={title} text={file.cause} />
        </small>
      )}
    </>
  );
  const drop = (file: TitleFile) => {
    const heading = t("deleteNamed", { name: file.name });
    const work = () => send("DELETE", fileUrl(title.name, file)).then(reload);
    return <DeleteButton kind="quiet" label={heading} heading={heading} warning={t("dropFileWarning")} work={work} />;
  };
  return (
    <>
      {may("submit") && <PushFiles title={title} reload={reload} />}
      <Panel isFlush heading={t("files")}>
        {title.files.length === 0 ? (
          <Empty icon="file" heading={t("noFiles")} text={t("noHistoryHelp")} />
        ) : (
          <Table
            label={t("files")}
            rows={page}
            keyOf={(file) => `${file.role} ${file.name}`}
            columns={[
              { heading: t("name"), kind: "main", cell: name },
              {
                heading: t("state"),
                kind: "short",
                cell: ({ status }) => <Chip tone={TONES[status]}>{t(`file.${status}`)}</Chip>,
              },
              { heading: t("fileRole"), kind: "short", cell: (file) => labelOf(file.role) },
              { heading: t("size"), kind: "number", cell: (file) => bytes(file.blob.size) },
              { heading: t("arrived"), kind: "short", cell: (file) => moment(file.arrived_at) },
              may("submit") && { heading: t("actions"), kind: "controls", cell: drop },
            ]}
          />
        )}
        <Pager total={title.files.length} />
      </Panel>
    </>
  );
}
