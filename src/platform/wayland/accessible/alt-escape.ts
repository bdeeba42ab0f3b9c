import { poll } from '../../../util/async.js';
import type { KeyboardDevice } from '../typing.js';
import type { ShellSurface } from './shell-surfaces.js';

/** For the shell to show its next choice. */
const SWITCHER_MS = 3000;

interface ShellStack {
  /** The topmost first. */
  surfaces: ShellSurface[];
  reread(): Promise<ShellSurface[]>;
}

/**
 * Switches windows as a person would, with GNOME's Alt+Esc, which raises only the one chosen last. It goes by recent
 * use, which the stack does not tell, but it hides each window behind a copy while that one is its choice.
 */
export async function switchWithAltEscape(
  target: ShellSurface,
  stack: ShellStack,
  keyboard: KeyboardDevice,
  signal: AbortSignal,
): Promise<void> {
  const [alt, escapeKey] = await Promise.all([keyboard.locate('AltLeft'), keyboard.locate('Escape')]);
  if (!alt || !escapeKey) return;
  const shown = stack.surfaces.filter(({ showing }) => showing).map(({ id }) => id);
  let choice: string | undefined;
  const nextChoice = async (): Promise<string | undefined> =>
    (await stack.reread()).find(({ id, showing }) => !showing && id !== choice && shown.includes(id))?.id;
  const stepTo = async (wanted: string | undefined): Promise<boolean> => {
    for (let steps = 0; steps < shown.length && choice !== wanted; steps++) {
      await keyboard.send(escapeKey.code, true).finally(() => keyboard.send(escapeKey.code, false));
      choice = await poll(nextChoice, { timeoutMs: SWITCHER_MS, signal });
      // Alt+Esc is bound to something else, or to nothing, and more of it could do harm.
      if (!choice) return true;
    }
    return choice === wanted;
  };
  try {
    await keyboard.send(alt.code, true);
    // The shell passes over some windows. The one in front then stays there.
    if (!(await stepTo(target.id))) await stepTo(shown[0]);
  } finally {
    await keyboard.send(alt.code, false);
  }
}
