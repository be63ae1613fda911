import { useLayoutEffect, useState } from "preact/hooks";

/** A value outside the component tree. A component that calls `use` is drawn again when it changes. */
export function signal<T>(value: T) {
  const listeners = new Set<(value: T) => void>();
  return {
    get: () => value,
    set(next: T) {
      value = next;
      for (const listener of listeners) listener(next);
    },
    use() {
      const [, redraw] = useState(value);
      useLayoutEffect(() => {
        listeners.add(redraw);
        redraw(value);
        return () => void listeners.delete(redraw);
      }, []);
      return value;
    },
  };
}
