import { stopping } from '../control/session.js';
import { notice } from '../notices.js';
import { useStore } from '../store.js';
import { Icon } from './Icon.js';

export function Toast() {
  const shown = useStore(notice);
  return (
    <div class="toasts" role="alert">
      {useStore(stopping) === 'late' && (
        <div class="toast" data-tone="danger">
          <Icon name="alert" />
          <div>
            <strong>Stop has not taken hold: the server is not answering.</strong>
            <p>This page keeps trying while it is open. At the desk, Ctrl+Alt+Shift+P also stops the agent.</p>
          </div>
        </div>
      )}
      {shown && (
        <div class="toast" data-tone={shown.tone}>
          <Icon name={shown.tone === 'danger' ? 'alert' : 'info'} />
          <div>
            <strong>{shown.text}</strong>
            {shown.next && <p>{shown.next}</p>}
          </div>
          <button type="button" class="small quiet" aria-label="Dismiss" onClick={() => notice.set(undefined)}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
