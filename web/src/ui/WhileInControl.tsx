import type { ComponentChildren } from 'preact';
import { inControl } from '../control/queue.js';
import { connection } from '../server/state.js';
import { useStore } from '../store.js';
import { TakeControl } from './TakeControl.js';

/** Disables its controls while the person only watches. */
export function WhileInControl({ class: style = 'stack', children }: { class?: string; children: ComponentChildren }) {
  const isLive = useStore(connection) === 'live';
  return (
    <fieldset class={style} disabled={!useStore(inControl) || !isLive}>
      {children}
    </fieldset>
  );
}

export function ControlPrompt({ to }: { to: string }) {
  if (useStore(inControl)) return null;
  return (
    <div class="note prompt">
      <span>Take control to {to}. The agent is paused first.</span>
      <TakeControl />
    </div>
  );
}
