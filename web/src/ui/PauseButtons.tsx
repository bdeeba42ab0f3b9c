import { resume, stop, stopping } from '../control/session.js';
import { connection, held } from '../server/state.js';
import { settled } from '../settled.js';
import { useStore } from '../store.js';
import { Icon } from './Icon.js';

interface Props {
  size: 'large' | 'small';
}

export function ResumeButton({ size }: Props) {
  const isSettled = useStore(settled);
  const isPaused = useStore(held)?.paused;
  const isLive = useStore(connection) === 'live';
  const isStopping = useStore(stopping) !== undefined;
  return (
    <button type="button" class={size} disabled={!(isSettled && isPaused && isLive) || isStopping} onClick={resume}>
      <Icon name="play" />
      Resume
    </button>
  );
}

export function StopButton({ size }: Props) {
  return (
    <button
      type="button"
      class={`${size} danger`}
      data-repeats
      title="Pause the agent and release all keys"
      onClick={stop}
    >
      <Icon name="stop" />
      Stop
    </button>
  );
}
