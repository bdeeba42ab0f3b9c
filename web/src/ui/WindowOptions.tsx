import { shorten } from '../../../src/util/shorten.js';
import { desktops, keyOf, type WindowEntry, whereHidden } from '../server/state.js';
import { useStore } from '../store.js';

const TITLE_CHARACTERS = 60;

/** Each option's value is a `WindowRef` in JSON. */
export function WindowOptions({ windows }: { windows: WindowEntry[] }) {
  useStore(desktops);
  return windows.map((window) => (
    <option key={keyOf(window)} value={keyOf(window)}>
      {[shorten(window.title, TITLE_CHARACTERS), whereHidden(window)].filter(Boolean).join(' · ')}
    </option>
  ));
}
