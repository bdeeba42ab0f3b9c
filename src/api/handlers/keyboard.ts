import { readClipboard, writeClipboard } from '../../desktop/clipboard.js';
import { checkedChord, checkedText, pressKeys } from '../../desktop/keyboard.js';
import { keysDown, keyUp } from '../../input/chords.js';
import { parseChord } from '../../input/key-names.js';
import { typeText } from '../../input/typing.js';
import { toScreenControlError } from '../../protocol/errors.js';
import { ignore } from '../../util/async.js';
import { toMs } from '../../util/time.js';
import { defineHandlers } from '../handler.js';

const GRABBED = 'A menu or a window switcher had the keyboard. Check that the text arrived.';

export const keyboardHandlers = defineHandlers({
  press: {
    lane: 'input',
    async run({ key, hold, expect_hwnd }, context) {
      const keys = checkedChord(key, 'key', context);
      await pressKeys(await context.jobs.foreground(context, expect_hwnd), keys, { holdMs: toMs(hold) });
      context.sessionLog.add('key', { action: 'press', key, keys: null });
      return {};
    },
  },
  hotkey: {
    lane: 'input',
    async run({ keys: names, hold, expect_hwnd }, context) {
      const keys = checkedChord(names, 'keys', context);
      await pressKeys(await context.jobs.foreground(context, expect_hwnd), keys, { holdMs: toMs(hold) });
      context.sessionLog.add('key', { action: 'hotkey', key: null, keys: names });
      return {};
    },
  },
  keyDown: {
    lane: 'input',
    async run({ key, expect_hwnd }, context) {
      const keys = checkedChord(key, 'key', context);
      await keysDown(await context.jobs.foreground(context, expect_hwnd), keys);
      context.sessionLog.add('key', { action: 'down', key, keys: null });
      return {};
    },
  },
  keyUp: {
    lane: 'release',
    async run({ key: name }, context) {
      const { supervisor, backend, jobs, sessionLog } = context;
      for (const key of parseChord(name, 'key').toReversed()) {
        await keyUp({ held: supervisor.held, policy: jobs.keyRules(context), keyboard: backend.keyboard }, key);
      }
      sessionLog.add('key', { action: 'up', key: name, keys: null });
      return {};
    },
  },
  type: {
    lane: 'input',
    async run(input, context) {
      const request = checkedText(input, context);
      const job = await context.jobs.forText(context, input.expect_hwnd).catch(nothingSent);
      const wereGrabbed = await job.windows?.keysAreGrabbed?.().catch(ignore);
      const typed = await typeText(job, request);
      context.sessionLog.add('key', { action: 'type', key: null, keys: null });
      return wereGrabbed ? { note: GRABBED, ...typed } : typed;
    },
  },
  readClipboard: {
    run: async (_input, context) => ({ text: await readClipboard(context) }),
  },
  writeClipboard: {
    lane: 'input',
    async run({ text }, context) {
      await writeClipboard(context, text);
      return {};
    },
  },
});

function nothingSent(error: unknown): never {
  throw toScreenControlError(error).with({ details: { sent: 0 } });
}
