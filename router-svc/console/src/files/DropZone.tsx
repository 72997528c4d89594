import { useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { Icon } from "../ui/Icon";
import { announce } from "../ui/Toast";
import { t } from "../words";
import { droppedIn, type Picked, pickedIn } from "./picked";

type Props = { text: string; onPick: (picked: Picked[]) => void };

function Picker({ label, isFolder, onPick }: { label: string; isFolder?: boolean; onPick: Props["onPick"] }) {
  const kind = isFolder ? { webkitdirectory: true } : { name: "files" };
  return (
    <label class="button">
      <Icon name={isFolder ? "folder" : "file"} />
      {label}
      <input
        class="unseen"
        type="file"
        multiple
        {...kind}
        onChange={(event) => onPick(pickedIn(event.currentTarget))}
      />
    </label>
  );
}

export function DropZone({ text, onPick }: Props) {
  const [isOver, setOver] = useState(false);
  const take = (picked: Picked[]) => (picked.length > 0 ? onPick(picked) : announce(t("noFilesThere"), true));
  const over = (event: DragEvent) => {
    event.preventDefault();
    setOver(true);
  };
  const drop = (event: DragEvent) => {
    event.preventDefault();
    setOver(false);
    if (event.dataTransfer) droppedIn(event.dataTransfer).then(take, (error) => announce(messageOf(error), true));
  };
  return (
    <fieldset
      class={isOver ? "drop over" : "drop"}
      aria-label={text}
      onDragOver={over}
      onDragLeave={() => setOver(false)}
      onDrop={drop}
    >
      <Icon name="upload" />
      <p>{text}</p>
      <div class="row">
        <Picker label={t("chooseFiles")} onPick={take} />
        <Picker label={t("chooseFolder")} isFolder onPick={take} />
      </div>
    </fieldset>
  );
}
