// A value that components share.

import { useLayoutEffect, useReducer } from "preact/hooks";

export class Store<Value> {
  private listeners = new Set<() => void>();

  constructor(public value: Value) {}

  set(value: Value) {
    if (value === this.value) return;
    this.value = value;
    for (const listener of [...this.listeners]) listener();
  }

  /** Returns the function that stops listening. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

/** The store's value. The component is drawn again when it changes. */
export function useStore<Value>(store: Store<Value>): Value {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => store.listen(() => redraw()), [store]);
  return store.value;
}

/** A text that the browser keeps, and that all tabs share. The empty text is not kept. */
export function keptText(key: string): Store<string> {
  const read = () => localStorage.getItem(key) ?? "";
  const store = new Store(read());
  store.listen(() => (store.value ? localStorage.setItem(key, store.value) : localStorage.removeItem(key)));
  addEventListener("storage", () => store.set(read()));
  return store;
}
