import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

export type Tone = "good" | "caution" | "bad" | "busy" | "waiting" | "plain" | "info";

export const TONE_ICONS: Record<Tone, IconName> = {
  good: "check",
  caution: "warning",
  bad: "cross",
  busy: "spinner",
  waiting: "clock",
  plain: "dash",
  info: "info",
};

/** A state, told by a word and a shape as well as by a colour. */
export function Chip({ tone, icon, children }: { tone: Tone; icon?: IconName; children: ComponentChildren }) {
  return (
    <span class={`chip ${tone}`}>
      <Icon name={icon ?? TONE_ICONS[tone]} />
      {children}
    </span>
  );
}
