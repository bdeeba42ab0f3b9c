import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that lives outside the components, which draw it again when it changes. */
export class Store<T> {
  private readonly listeners = new Set<(value: T) => void>();

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set(value: T): void {
    if (Object.is(value, this.current)) return;
    this.current = value;
    for (const listener of [...this.listeners]) listener(value);
  }

  /** Gives the function that ends the subscription. */
  subscribe(listener: (value: T) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

const kept = new Map<string, Store<unknown>>();

/** As `useState`, for what the person has entered or been given in a panel. It outlasts a change of panel. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const store = (kept.get(name) ?? new Store<unknown>(initial)) as Store<T>;
  kept.set(name, store as Store<unknown>);
  return [useStore(store), (value) => store.set(value)];
}

export function useStore<T>(store: Store<T>): T {
  const [, setSeen] = useState(store.value);
  useLayoutEffect(() => {
    setSeen(store.value);
    return store.subscribe(setSeen);
  }, [store]);
  return store.value;
}
