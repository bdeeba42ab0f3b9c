import { useLayoutEffect } from 'preact/hooks';
import { perform, releaseHeld } from '../control/queue.js';
import { aimKeys } from '../control/watched-window.js';
import { held, useSharesDesktop } from '../server/state.js';
import { Store, useStore } from '../store.js';
import { NeedsCapability } from '../ui/NeedsCapability.js';
import { Note } from '../ui/Note.js';
import { ControlPrompt, WhileInControl } from '../ui/WhileInControl.js';
import { CameraPad } from './CameraPad.js';

/** By their place on the keyboard, and by the names that the server gives held keys. */
const KEYS = { KeyW: 'W', KeyA: 'A', KeyS: 'S', KeyD: 'D', space: 'Space', shift: 'Shift', ctrl: 'Ctrl', KeyE: 'E' };
const BUTTONS = { left: 'Left click', right: 'Right click' } as const;

const sensitivity = new Store(12);

function HoldButtons() {
  const { keys = [], buttons = [] } = useStore(held) ?? {};
  return (
    <div class="keypad">
      {Object.entries(KEYS).map(([key, face]) => (
        <button
          key={key}
          type="button"
          class="keycap"
          aria-pressed={keys.includes(key)}
          onClick={() => perform((send) => send(keys.includes(key) ? 'keyUp' : 'keyDown', { key }))}
        >
          {face}
        </button>
      ))}
      {(['left', 'right'] as const).map((button) => (
        <button
          key={button}
          type="button"
          class="keycap"
          aria-pressed={buttons.includes(button)}
          onClick={() => perform((send) => send(buttons.includes(button) ? 'buttonUp' : 'buttonDown', { button }))}
        >
          {BUTTONS[button]}
        </button>
      ))}
    </div>
  );
}

function toggle(): void {
  const isOn = held.value?.game_mode;
  perform(async (send) => {
    if (isOn) return send('gameStop', {});
    await aimKeys(send);
    return send('gameStart', { sensitivity: sensitivity.value });
  });
}

export function Game() {
  const isOn = useStore(held)?.game_mode ?? false;
  const factor = useStore(sensitivity);
  const isShared = useSharesDesktop();
  // Nothing stays down, and the pointer is not kept in, once the buttons that would undo it are out of sight.
  useLayoutEffect(() => releaseHeld, []);
  return (
    <NeedsCapability capability="game_mode">
      <ControlPrompt to="play" />
      {isShared && <Note>A game needs the focus, which this page has. Open the page on another device.</Note>}
      <WhileInControl>
        <fieldset class="stack" disabled={isShared}>
          <div class="line">
            <p class="hint grow">Keeps the pointer in the focused window, and turns the camera.</p>
            <button type="button" class={isOn ? '' : 'accent'} onClick={toggle}>
              {isOn ? 'End game mode' : 'Start game mode'}
            </button>
          </div>
          <label class="field">
            <span class="line">
              Sensitivity <span class="end hint">{factor}</span>
            </span>
            <input
              type="range"
              min={1}
              max={40}
              value={factor}
              onInput={(event) => sensitivity.set(event.currentTarget.valueAsNumber)}
            />
          </label>
          <CameraPad sensitivity={factor} disabled={!isOn} />
          <h2>Hold down</h2>
          <HoldButtons />
          <p class="hint">In game mode, keys that you press on the picture stay down as long as you hold them.</p>
        </fieldset>
      </WhileInControl>
    </NeedsCapability>
  );
}
