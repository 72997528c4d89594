import type { ComponentChildren } from "preact";
import { TONE_ICONS, type Tone } from "./Chip";
import { Icon } from "./Icon";

type Props = { tone: Tone; heading?: string; actions?: ComponentChildren; children?: ComponentChildren };

export function Notice({ tone, heading, actions, children }: Props) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={tone === "bad" ? "warning" : TONE_ICONS[tone]} />
      <div class="notice-text">
        {heading && <strong>{heading}</strong>}
        {children && <div>{children}</div>}
      </div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}
