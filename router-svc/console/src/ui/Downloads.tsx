import { download } from "../api/transfer";
import { ActionButton } from "./Button";

/** A button for each file below `folder`. */
export function Downloads({ folder, names }: { folder: string; names: string[] }) {
  return (
    <div class="row">
      {names.map((name) => (
        <ActionButton key={name} icon="download" work={() => download(`${folder}/${encodeURIComponent(name)}`, name)}>
          {name}
        </ActionButton>
      ))}
    </div>
  );
}
