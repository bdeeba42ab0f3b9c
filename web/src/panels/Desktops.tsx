import { perform, type Task } from '../control/queue.js';
import { useLimit } from '../server/state.js';
import { Icon } from '../ui/Icon.js';
import { Failure, Note } from '../ui/Note.js';
import { useReply } from '../ui/use-reply.js';
import { WhileInControl } from '../ui/WhileInControl.js';

function DesktopButtons() {
  const { reply, error, refresh } = useReply('desktops');
  const change = (run: Task['run']): void => perform((send) => run(send).then(refresh));
  if (error) return <Failure error={error} />;
  return (
    <WhileInControl class="row">
      {reply?.desktops.map(({ number, name, current }) => (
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
