import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { useAction } from "../lib/useAction";
import { t } from "../words";
import { Button, type Look } from "./Button";
import { Notice } from "./Notice";

type Props = {
  heading: string;
  submit: string;
  isDangerous?: boolean;
  work: () => Promise<unknown>;
  onClose: () => void;
  children: ComponentChildren;
};

/** A form over the page. It closes when its work succeeds, and otherwise says why not. */
export function Dialog({ heading, submit, isDangerous, work, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const id = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const onSubmit = (event: Event) => {
    event.preventDefault();
    void action.start(() => work().then(close));
  };
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit}>
        <h2 id={id}>{heading}</h2>
        {children}
        {action.error !== undefined && <Notice tone="bad">{messageOf(action.error)}</Notice>}
        <div class="row end">
          <Button onClick={close}>{t("close")}</Button>
          <Button kind={isDangerous ? "danger" : "primary"} isBusy={action.isBusy}>
            {submit}
          </Button>
        </div>
      </form>
    </dialog>
  );
}

/** A button that opens a dialog. */
export function DialogButton({ dialog, ...look }: Look & { dialog: (onClose: () => void) => ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...look} onClick={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}

type Deletion = Look & { heading: string; warning: string; work: () => Promise<unknown> };

/** Asks before something is deleted for good. */
export function DeleteButton({ heading, warning, work, ...look }: Deletion) {
  const dialog = (onClose: () => void) => (
    <Dialog heading={heading} submit={t("deleteForGood")} isDangerous work={work} onClose={onClose}>
      <p>{warning}</p>
    </Dialog>
  );
  return <DialogButton icon="trash" {...look} dialog={dialog} />;
}
