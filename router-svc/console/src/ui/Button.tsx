import type { ComponentChildren } from "preact";
import { messageOf } from "../api/client";
import { useAction } from "../lib/useAction";
import { Icon, type IconName } from "./Icon";
import { announce, dismiss } from "./Toast";

export type Look = {
  kind?: "primary" | "danger" | "quiet";
  icon?: IconName;
  /** What a screen reader says, when the words alone do not tell it from its neighbours. */
  label?: string;
  children?: ComponentChildren;
};

type Props = Look & { isBusy?: boolean; isOff?: boolean; onClick?: (event: MouseEvent) => void };

/** With no `onClick` it submits its form. It keeps the focus while it is busy or off. */
export function Button({ kind, icon, label, isBusy, isOff, onClick, children }: Props) {
  const shown = isBusy ? "spinner" : icon;
  const isIdle = !isBusy && !isOff;
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${kind ?? ""}`}
      aria-label={label}
      aria-disabled={!isIdle}
      onClick={(event) => (isIdle ? onClick?.(event) : event.preventDefault())}
    >
      {shown && <Icon name={shown} />}
      {children}
    </button>
  );
}

/** A button that calls the router. A double click counts once, even if the first changed what is under the pointer. */
export function ActionButton({ work, ...look }: Look & { work: () => Promise<unknown>; isOff?: boolean }) {
  const action = useAction();
  const start = (event: MouseEvent) => {
    if (event.detail > 1) return;
    dismiss();
    void action.start(() => work().catch((error) => announce(messageOf(error), true)));
  };
  return <Button {...look} isBusy={action.isBusy} onClick={start} />;
}

export function LinkButton({ href, kind, icon, children }: Look & { href: string }) {
  return (
    <a class={`button ${kind ?? ""}`} href={href}>
      {icon && <Icon name={icon} />}
      {children}
    </a>
  );
}
