import { useState } from 'preact/hooks';
import { perform, type Task } from '../control/queue.js';
import { inform } from '../notices.js';
import { desktops, keyOf, refOf, refreshWindows, type WindowEntry, whereHidden, windows } from '../server/state.js';
import { useStore } from '../store.js';
import { Confirm } from '../ui/Confirm.js';
import { NeedsCapability } from '../ui/NeedsCapability.js';
import { ControlPrompt, WhileInControl } from '../ui/WhileInControl.js';
import { source } from '../view/source.js';
import { Desktops } from './Desktops.js';
import { openPanel } from './open-panel.js';
import { StartProgram } from './programs/StartProgram.js';
import { useSteadyRows } from './steady-rows.js';
import { target } from './Target.js';

function change(run: Task['run']): void {
  perform(async (send) => {
    await run(send);
    await refreshWindows();
  });
}

function WindowRow({ entry, isClosed }: { entry: WindowEntry; isClosed: boolean }) {
  const { hwnd, title, process, pid, focused } = entry;
  const state = isClosed ? 'Closed' : whereHidden(entry);
  const [isAsking, setAsking] = useState(false);
  const close = (): void =>
    change(async (send) => {
      const { closed } = await send('closeWindow', { hwnd }, entry);
      if (!closed) inform('The window is still open. It may be asking about unsaved work.');
    });
  const kill = (): void =>
    change(async (send) => inform((await send('killProcess', { pid, hwnd, expect_process: process }, entry)).output));
  const sendKeys = (): void => {
    target.set(refOf(entry));
    openPanel.set('Keyboard');
  };
  return (
    <li>
      <div class="line">
        <bdi class="name" title={title}>
          {title}
        </bdi>
        {focused && !isClosed && <span class="badge accent">Focused</span>}
        {state && <span class="badge">{state}</span>}
      </div>
      <p class="hint">
        <bdi>{process}</bdi> · pid {pid}
      </p>
      <fieldset class="row buttons" disabled={isClosed}>
        <button type="button" class="small" onClick={() => source.set(refOf(entry))}>
          Watch
        </button>
        <button type="button" class="small" onClick={sendKeys}>
          Send keys
        </button>
        <WhileInControl class="row grow">
          <button type="button" class="small" onClick={() => change((send) => send('focusWindow', { hwnd }, entry))}>
            Focus
          </button>
          <button type="button" class="small" onClick={close}>
            Close
          </button>
          <button type="button" class="small quiet risky end" onClick={() => setAsking(true)}>
            Kill…
          </button>
        </WhileInControl>
      </fieldset>
      {isAsking && !isClosed && (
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
  const open = useStore(windows);
  const { list, rows } = useSteadyRows(open ?? []);
  useStore(desktops);
  return (
    <>
      <ControlPrompt to="start programs and change windows" />
      <h2>Start a program</h2>
      <StartProgram />
      <h2>Desktops</h2>
      <Desktops />
      <h2>Windows</h2>
      <NeedsCapability capability="window_enumeration">
        {open && rows.length === 0 && <p class="hint">No window is open.</p>}
        <ul ref={list} class="list" aria-label="Windows">
          {rows.map((row) => (
            <WindowRow key={keyOf(row.entry)} {...row} />
          ))}
        </ul>
      </NeedsCapability>
    </>
  );
}
