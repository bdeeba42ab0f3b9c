import { useState } from 'preact/hooks';
import { perform, type Task } from '../control/queue.js';
import { inform } from '../notices.js';
import { refreshWindows, type WindowEntry, windows } from '../server/state.js';
import { useStore } from '../store.js';
import { Confirm } from '../ui/Confirm.js';
import { NeedsCapability } from '../ui/NeedsCapability.js';
import { ControlPrompt, WhileInControl } from '../ui/WhileInControl.js';
import { source } from '../view/source.js';
import { Desktops } from './Desktops.js';
import { openPanel } from './open-panel.js';
import { target } from './Target.js';

function change(run: Task['run']): void {
  perform(async (send) => {
    await run(send);
    await refreshWindows();
  });
}

function WindowRow({ entry }: { entry: WindowEntry }) {
  const { hwnd, title, process, pid, focused, minimized } = entry;
  const [isAsking, setAsking] = useState(false);
  const close = (): void =>
    change(async (send) => {
      const { closed } = await send('closeWindow', { hwnd });
      if (!closed) inform('The window is still open. It may be asking about unsaved work.');
    });
  const kill = (): void =>
    change(async (send) => inform((await send('killProcess', { pid, hwnd, expect_process: process })).output));
  const sendKeys = (): void => {
    target.set(hwnd);
    openPanel.set('Keyboard');
  };
  return (
    <li>
      <div class="line">
        <bdi class="name" title={title}>
          {title}
        </bdi>
        {focused && <span class="badge accent">Focused</span>}
        {minimized && <span class="badge">Minimised</span>}
      </div>
      <p class="hint">
        <bdi>{process}</bdi> · pid {pid}
      </p>
      <div class="row">
        <button type="button" class="small" onClick={() => source.set({ hwnd })}>
          Watch
        </button>
        <button type="button" class="small" onClick={sendKeys}>
          Send keys
        </button>
        <WhileInControl class="row grow">
          <button type="button" class="small" onClick={() => change((send) => send('focusWindow', { hwnd }))}>
            Focus
          </button>
          <button type="button" class="small" onClick={close}>
            Close
          </button>
          <button type="button" class="small quiet risky end" onClick={() => setAsking(true)}>
            Kill…
          </button>
        </WhileInControl>
      </div>
      {isAsking && (
        <WhileInControl>
          <Confirm title={`Kill ${process}?`} verb="Kill" onConfirm={kill} onClose={() => setAsking(false)}>
            All of its windows close at once, and unsaved work is lost.
          </Confirm>
        </WhileInControl>
      )}
    </li>
  );
}

export function Windows() {
  // The server lists them by stacking order, which would move the buttons under the pointer.
  const open = useStore(windows)?.toSorted((a, b) => a.hwnd - b.hwnd);
  return (
    <>
      <ControlPrompt to="change windows" />
      <h2>Desktops</h2>
      <Desktops />
      <h2>Windows</h2>
      <NeedsCapability capability="window_enumeration">
        {open?.length === 0 && <p class="hint">No window is open.</p>}
        <ul class="list" aria-label="Windows">
          {open?.map((entry) => (
            <WindowRow key={entry.hwnd} entry={entry} />
          ))}
        </ul>
      </NeedsCapability>
    </>
  );
}
