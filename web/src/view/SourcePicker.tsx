import { findWindow, info, windows } from '../server/state.js';
import { useStore } from '../store.js';
import { WindowOptions } from '../ui/WindowOptions.js';
import { source } from './source.js';

export function SourcePicker() {
  const monitors = useStore(info)?.monitors ?? [];
  const open = useStore(windows) ?? [];
  const shown = useStore(source);
  const isListed =
    'hwnd' in shown
      ? findWindow(shown) !== undefined
      : shown.monitor <= monitors.length && (shown.monitor > 0 || monitors.length > 1);
  return (
    <select
      class="source"
      aria-label="What to watch"
      value={JSON.stringify(shown)}
      onChange={(event) => source.set(JSON.parse(event.currentTarget.value))}
    >
      {!isListed && <option value={JSON.stringify(shown)}>{'hwnd' in shown ? 'Closed window' : 'Monitor'}</option>}
      {monitors.map(({ id, name, width, height }) => (
        <option key={id} value={JSON.stringify({ monitor: id })}>
          {name} · {width}×{height}
        </option>
      ))}
      {monitors.length > 1 && <option value={JSON.stringify({ monitor: 0 })}>All monitors</option>}
      {open.length > 0 && (
        <optgroup label="Windows">
          <WindowOptions windows={open} />
        </optgroup>
      )}
    </select>
  );
}
