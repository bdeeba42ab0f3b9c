import { dismissError } from '../notices.js';
import { findWindow, isOwnWindow, keyOf, useLimit, type WindowRef, windows } from '../server/state.js';
import { Store, useStore } from '../store.js';
import { WindowOptions } from '../ui/WindowOptions.js';
import { source } from '../view/source.js';

/** The window that the Keyboard panel sends to. Without one, it sends to the watched or the focused window. */
export const target = new Store<WindowRef | undefined>(undefined);
target.subscribe(dismissError);

export function TargetPicker() {
  const chosen = useStore(target);
  const open = (useStore(windows) ?? []).filter((window) => !isOwnWindow(window));
  const noBackground = useLimit('background_input');
  return (
    <>
      <label class="field">
        Send to
        <select
          value={chosen ? keyOf(chosen) : ''}
          onChange={({ currentTarget: { value } }) => target.set(value ? JSON.parse(value) : undefined)}
        >
          <option value="">{'hwnd' in useStore(source) ? 'The watched window' : 'The focused window'}</option>
          {/* It stays chosen, so that its text is refused and does not go elsewhere. */}
          {chosen && !findWindow(chosen) && <option value={keyOf(chosen)}>Closed window</option>}
          <WindowOptions windows={open} />
        </select>
      </label>
      {chosen && (
        <p class="hint">
          {noBackground
            ? `It is brought to the front first. ${noBackground}`
            : 'It stays in the background, if it accepts input there.'}
        </p>
      )}
    </>
  );
}
