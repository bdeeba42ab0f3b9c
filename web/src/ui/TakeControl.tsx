import { takeControl } from '../control/session.js';
import { connection, useLimit } from '../server/state.js';
import { useStore } from '../store.js';
import { Icon } from './Icon.js';

export function TakeControl() {
  const limit = useLimit('mouse_control');
  const noKeyboard = useLimit('keyboard_control');
  const isLive = useStore(connection) === 'live';
  const cannot = noKeyboard && limit;
  return (
    <button
      type="button"
      class="accent"
      disabled={!isLive || Boolean(cannot)}
      title={cannot ?? 'Pauses the agent and passes on your mouse and keyboard'}
      onClick={takeControl}
    >
      <Icon name="pointer" />
      Take control
    </button>
  );
}
