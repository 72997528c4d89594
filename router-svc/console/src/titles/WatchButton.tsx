// Turns uploaded files into a watched title.

import { useRef, useState } from "preact/hooks";
import { send } from "../api/client";
import { lastingInputs, provide, saveDataset } from "../api/datasets";
import { may } from "../api/session";
import { titleUrl } from "../api/titles";
import type { Dataset, RunRequest } from "../api/types";
import { go } from "../lib/address";
import { path, withQuery } from "../lib/paths";
import { Dialog, DialogButton } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { language, t } from "../words";
import { checkOnArrival } from "./useCheck";

type Props = { request: RunRequest; dataset: Dataset | undefined; tab?: string };

function WatchDialog({ request, dataset, tab, onClose }: Props & { onClose: () => void }) {
  const [name, setName] = useState(request.title ?? "");
  const [schedule, setSchedule] = useState("");
  // If a later step fails, the next try must not add the title again.
  const added = useRef<string>();
  const work = async () => {
    const title = name.trim();
    const { pack, map, settings } = request;
    await provide(dataset);
    const hasAllFiles = dataset?.files.length === request.files?.length;
    const kept = dataset && hasAllFiles ? dataset : await saveDataset(request);
    const spec = {
      pack,
      map,
      settings,
      inputs: lastingInputs(request),
      language: request.language ?? language(),
      schedule: schedule.trim() || null,
    };
    await send(added.current === title ? "PUT" : "POST", titleUrl(title), spec);
    added.current = title;
    await send("POST", `${titleUrl(title)}/datasets/${kept.id}`);
    checkOnArrival(title);
    go(withQuery(path`#/titles/${title}`, { tab }));
  };
  return (
    <Dialog heading={t("watchThis")} submit={t("watch")} work={work} onClose={onClose}>
      <p class="soft">{t("watchHelp")}</p>
      <TextField label={t("titleName")} required value={name} onChange={setName} />
      <TextField label={t("schedule")} help={t("scheduleHelp")} value={schedule} onChange={setSchedule} />
    </Dialog>
  );
}

export function WatchButton(props: Props) {
  if (!may("admin") || !props.request.files?.length) return null;
  return (
    <DialogButton icon="eye" dialog={(onClose) => <WatchDialog {...props} onClose={onClose} />}>
      {t("watchThis")}
    </DialogButton>
  );
}
