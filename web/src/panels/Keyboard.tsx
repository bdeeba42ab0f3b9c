import { perform } from '../control/queue.js';
import { aimKeys } from '../control/watched-window.js';
import { inform } from '../notices.js';
import type { ReplyOf } from '../server/api.js';
import { info, useSharesDesktop } from '../server/state.js';
import { Store, useStore } from '../store.js';
import { ignore } from '../timing.js';
import { count } from '../ui/format.js';
import { NeedsCapability } from '../ui/NeedsCapability.js';
import { Note } from '../ui/Note.js';
import { ControlPrompt, WhileInControl } from '../ui/WhileInControl.js';
import { source } from '../view/source.js';
import { TargetPicker, target } from './Target.js';

const KEYS = ['Enter', 'Tab', 'Esc', 'Backspace', 'Home', 'End', 'PageUp', 'PageDown'];
const ARROWS = { Left: '←', Up: '↑', Down: '↓', Right: '→' };
const SHORTCUTS = { 'Select all': 'a', Copy: 'c', Cut: 'x', Paste: 'v', Undo: 'z', Save: 's', Find: 'f' };

const draft = new Store('');
const chordDraft = new Store('');
const isTyping = new Store(false);

function describeRoute({ mode, outcome }: Pick<ReplyOf<'postType'>, 'mode' | 'outcome'>): string {
  const route = mode === 'background' ? 'in the background' : 'after focusing the window';
  return outcome === 'confirmed' ? `${route}.` : `${route}. Check that it arrived.`;
}

function press(keys: string): void {
  const window = target.value;
  perform(async (send) => {
    if (!window) await send('hotkey', { keys, ...(await aimKeys(send)) });
    else inform(`Sent ${keys} ${describeRoute(await send('postHotkey', { hwnd: window.hwnd, keys }, window))}`);
  }, 'key');
}

/** If it fails, the keys behind it are dropped: an Enter would submit what is there without it. */
function typeText(text: string): void {
  const window = target.value;
  perform(async (send) => {
    isTyping.set(true);
    try {
      const posted = window && (await send('postType', { hwnd: window.hwnd, text }, window));
      const { chars, note } = posted ?? (await send('type', { text, ...(await aimKeys(send)) }));
      inform(`Sent ${count(chars, 'character')}${posted ? ` ${describeRoute(posted)}` : '.'} ${note ?? ''}`.trim());
      // Text that may have gone astray is kept, to be sent again.
      if (!note && draft.value === text) draft.set('');
    } finally {
      isTyping.set(false);
    }
  });
}

async function typeClipboard(): Promise<void> {
  const text = await navigator.clipboard.readText().catch(ignore);
  if (text) typeText(text);
  else inform("No text could be read from this device's clipboard. Paste it into the Text box instead.");
}

function TextForm() {
  const text = useStore(draft);
  const isSending = useStore(isTyping);
  const submit = (event: Event): void => {
    event.preventDefault();
    typeText(text);
  };
  return (
    <form class="stack tight" onSubmit={submit}>
      <label class="field">
        Text
        <textarea
          rows={3}
          spellcheck={false}
          readOnly={isSending}
          value={text}
          onInput={(event) => draft.set(event.currentTarget.value)}
        />
      </label>
      <div class="line">
        {/* Only a page on localhost or HTTPS may read it. */}
        {isSecureContext && (
          <button
            type="button"
            title="The clipboard of the device that shows this page"
            disabled={isSending}
            onClick={typeClipboard}
          >
            Type my clipboard
          </button>
        )}
        <button type="submit" class="accent end" disabled={!text || isSending}>
          {isSending ? 'Typing…' : 'Type it'}
        </button>
      </div>
    </form>
  );
}

function ChordForm() {
  const chord = useStore(chordDraft);
  const submit = (event: Event): void => {
    event.preventDefault();
    press(chord.trim());
  };
  return (
    <form class="row" onSubmit={submit}>
      <input
        class="grow"
        aria-label="Another shortcut"
        placeholder="Another, such as ctrl+shift+t"
        autocapitalize="off"
        spellcheck={false}
        value={chord}
        onInput={(event) => chordDraft.set(event.currentTarget.value)}
      />
      <button type="submit" data-repeats disabled={!chord.trim()}>
        Press
      </button>
    </form>
  );
}

function KeyButton({ keys, name = keys, face = name }: { keys: string; name?: string; face?: string }) {
  return (
    <button type="button" class="keycap" aria-label={name} title={keys} onClick={() => press(keys)}>
      {face}
    </button>
  );
}

export function Keyboard() {
  const command = useStore(info)?.platform === 'macos' ? 'cmd' : 'ctrl';
  const isShared = useSharesDesktop();
  const isWatchingWindow = 'hwnd' in useStore(source);
  const wouldEcho = useStore(target) === undefined && isShared && !isWatchingWindow;
  return (
    <NeedsCapability capability="keyboard_control">
      <ControlPrompt to="send keys" />
      <TargetPicker />
      {wouldEcho && <Note>The focused window is this page. Choose another to send to.</Note>}
      <WhileInControl>
        <fieldset class="stack" disabled={wouldEcho}>
          <TextForm />
          <h2>Keys</h2>
          <div class="keypad">
            {KEYS.map((key) => (
              <KeyButton key={key} keys={key} />
            ))}
            {Object.entries(ARROWS).map(([key, face]) => (
              <KeyButton key={key} keys={key} face={face} />
            ))}
          </div>
          <h2>Shortcuts</h2>
          <div class="keypad">
            {Object.entries(SHORTCUTS).map(([name, letter]) => (
              <KeyButton key={name} keys={`${command}+${letter}`} name={name} />
            ))}
            <KeyButton keys={command === 'cmd' ? 'cmd+tab' : 'alt+tab'} name="Switch" />
          </div>
          <ChordForm />
        </fieldset>
      </WhileInControl>
    </NeedsCapability>
  );
}
