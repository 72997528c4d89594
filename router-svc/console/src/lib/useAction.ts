// Does what a user asked for, one at a time.

import { useRef, useState } from "preact/hooks";

export type Action = { isBusy: boolean; error: unknown; start: (work: () => Promise<unknown>) => Promise<void> };

export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });
  // State changes only at the next drawing, and a second click can come before that.
  const isBusy = useRef(false);
  const start = async (work: () => Promise<unknown>) => {
    if (isBusy.current) return;
    isBusy.current = true;
    setState({ isBusy: true });
    const error = await work().then(
      () => undefined,
      (cause: unknown) => cause,
    );
    isBusy.current = false;
    setState({ isBusy: false, error });
  };
  return { isBusy: state.isBusy, error: state.error, start };
}
