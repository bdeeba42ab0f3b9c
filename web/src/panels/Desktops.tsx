import { perform, type Task } from '../control/queue.js';
import { desktops, refreshDesktops, refreshWindows, useLimit } from '../server/state.js';
import { useStore } from '../store.js';
import { Icon } from '../ui/Icon.js';
import { Note } from '../ui/Note.js';
import { WhileInControl } from '../ui/WhileInControl.js';

function change(run: Task['run']): void {
  perform(async (send) => {
    await run(send);
    await Promise.all([refreshDesktops(), refreshWindows()]);
  });
}

function DesktopButtons() {
  return (
    <WhileInControl class="row">
      {useStore(desktops).map(({ number, name, current }) => (
        <button
          key={number}
          type="button"
          class="keycap"
          title={name}
          aria-label={`Desktop ${number}`}
          aria-pressed={current}
          onClick={() => change((send) => send('switchDesktop', { number }))}
        >
          {number}
        </button>
      ))}
      <button type="button" class="quiet" onClick={() => change((send) => send('createDesktop', {}))}>
        <Icon name="plus" />
        New desktop
      </button>
    </WhileInControl>
  );
}

export function Desktops() {
  const limit = useLimit('virtual_desktops');
  return limit ? <Note>Not available here. {limit}</Note> : <DesktopButtons />;
}
