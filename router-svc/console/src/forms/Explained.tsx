import type { Pack } from "../api/types";
import { focusControl, withMentions } from "./controls";

type Props = {
  text: string;
  pack: Pack | undefined;
  /** The address of a control, when the form is on another page. */
  hrefOf?: (control: string) => string;
};

/** A pack's message, which points at controls where it names flags. */
export function Explained({ text, pack, hrefOf }: Props) {
  const pieces = (pack ? withMentions(text, pack) : [text]).map((piece, index) => {
    if (typeof piece === "string") return piece;
    if (hrefOf)
      return (
        <a key={index} href={hrefOf(piece.control)}>
          {piece.label}
        </a>
      );
    return (
      <button key={index} type="button" class="mention" onClick={() => focusControl(piece.control)}>
        {piece.label}
      </button>
    );
  });
  return <span class="explained">{pieces}</span>;
}
