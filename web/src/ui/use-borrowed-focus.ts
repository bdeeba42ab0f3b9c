import { useLayoutEffect, useRef } from 'preact/hooks';

/** The button in this ref has the focus while the component shows, and then gives it back. */
export function useBorrowedFocus() {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    button.current?.focus();
    return () => opener?.focus();
  }, []);
  return button;
}
