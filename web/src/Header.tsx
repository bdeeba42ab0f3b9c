import { inControl } from './control/queue.js';
import { stopping } from './control/session.js';
import { type ConnectionState, connection, type HeldState, held, info } from './server/state.js';
import { useStore } from './store.js';
import { ResumeButton, StopButton } from './ui/PauseButtons.js';

const STOPPING = { tone: 'warning', text: 'Stopping…', more: 'Waiting for the server' };

function statusOf(connectionState: ConnectionState, state: HeldState | undefined, isControlling: boolean) {
  if (connectionState === 'lost') return { tone: 'danger', text: 'Disconnected', more: 'Reconnecting…' };
  if (connectionState === 'silent') return { tone: 'danger', text: 'No answer', more: 'The agent may still be acting' };
  if (connectionState !== 'live' || !state) return { tone: 'idle', text: 'Connecting…' };
  if (state.failsafe_tripped) return { tone: 'danger', text: 'Failsafe', more: 'Move the pointer out of the corner' };
  if (isControlling) return { tone: 'accent', text: 'In control', more: 'The agent is paused until you resume' };
  if (state.paused) return { tone: 'warning', text: 'Paused', more: 'The agent can look, but not act' };
  return { tone: 'good', text: 'Live', more: 'The agent can act' };
}

export function Header() {
  const state = useStore(held);
  const server = useStore(info);
  const connectionState = useStore(connection);
  const isStopping = useStore(stopping) !== undefined;
  const status = statusOf(connectionState, state, useStore(inControl));
  const { tone, text, more } = isStopping && connectionState === 'live' ? STOPPING : status;
  return (
    <header class="header">
      <img src="/icon.svg" alt="" width="28" height="28" />
      <h1>Screen Control</h1>
      {server?.sandbox && (
        <span class="badge sandbox" title="A private virtual desktop, not your own">
          {server.sandbox_name ? `Sandbox ${server.sandbox_name}` : 'Sandbox'}
        </span>
      )}
      <div class="status" role="status" aria-label="State">
        <span class="pill" data-tone={tone}>
          {text}
        </span>
        <span class="more">{more}</span>
      </div>
      {/* Two buttons that never swap, so that a second click on Stop cannot resume. */}
      <ResumeButton size="large" />
      <StopButton size="large" />
    </header>
  );
}
