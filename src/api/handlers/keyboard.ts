import { toMs } from '../../desktop/pointer-fields.js';
import { keysDown, keyUp, tapKeys } from '../../input/chords.js';
import { parseChord } from '../../input/key-names.js';
import { checkTypeRequest, type TypeRequest, typeText } from '../../input/typing.js';
import type { Key } from '../../platform/keys.js';
import { requireDevice } from '../../platform/require.js';
import { invalidArgument, toScreenControlError } from '../../protocol/errors.js';
import type { InputOf } from '../../protocol/index.js';
import { type Context, defineHandlers } from '../handler.js';

/** Reads key names and refuses blocked ones, before anything is focused or sent. */
export function checkedChord(names: string | string[], field: string, { jobs, supervisor }: Context): Key[] {
  const keys = parseChord(names, field);
  if (keys.length === 0) throw invalidArgument(field, 'names no key');
  jobs.policy.checkNames([...supervisor.held.keys.map(({ key }) => key), ...keys]);
  return keys;
}

export function checkedText({ text, method, interval }: InputOf<'type'>, { jobs }: Context): TypeRequest {
  const request = { text, method, intervalMs: interval === undefined ? undefined : toMs(interval) };
  checkTypeRequest(jobs, request);
  return request;
}

export const keyboardHandlers = defineHandlers({
  press: {
    lane: 'input',
    async run({ key, hold, expect_hwnd }, context) {
      const keys = checkedChord(key, 'key', context);
      await tapKeys(await context.jobs.foreground(context, expect_hwnd), keys, toMs(hold));
      context.sessionLog.add('key', { action: 'press', key, keys: null });
      return {};
    },
  },
  hotkey: {
    lane: 'input',
    async run({ keys: names, hold, expect_hwnd }, context) {
      const keys = checkedChord(names, 'keys', context);
      await tapKeys(await context.jobs.foreground(context, expect_hwnd), keys, toMs(hold));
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
    async run({ key: name }, { supervisor, backend, jobs, sessionLog }) {
      for (const key of parseChord(name, 'key').toReversed()) {
        await keyUp({ held: supervisor.held, policy: jobs.policy, keyboard: backend.keyboard }, key);
      }
      sessionLog.add('key', { action: 'up', key: name, keys: null });
      return {};
    },
  },
  type: {
    lane: 'input',
    async run(input, context) {
      const request = checkedText(input, context);
      const job = await context.jobs.foreground(context, input.expect_hwnd).catch(nothingSent);
      const typed = await typeText(job, request);
      context.sessionLog.add('key', { action: 'type', key: null, keys: null });
      return typed;
    },
  },
  readClipboard: {
    run: async (_input, { backend, signal }) => ({ text: await requireDevice(backend, 'clipboard').read(signal) }),
  },
  writeClipboard: {
    lane: 'input',
    async run({ text }, { backend }) {
      await requireDevice(backend, 'clipboard').write(text);
      return {};
    },
  },
});

function nothingSent(error: unknown): never {
  throw toScreenControlError(error).with({ details: { sent: 0 } });
}
