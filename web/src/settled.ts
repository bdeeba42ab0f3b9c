import { Store } from './store.js';

const SETTLE_MS = 1000;

/**
 * Whether the page has been in view for a while. An agent is refused only once the browser has put the page's title on
 * its window, and what it sent before then still arrives. So nothing that grants access works until this is true.
 */
export const settled = new Store(false);

export function watchSettling(): void {
  let timer: number | undefined;
  const restart = (): void => {
    clearTimeout(timer);
    settled.set(false);
    if (!document.hidden) timer = setTimeout(() => settled.set(true), SETTLE_MS);
  };
  document.addEventListener('visibilitychange', restart);
  restart();
}
