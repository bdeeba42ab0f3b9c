/** As any KDE program's shortcut, it shows in System Settings, and keeps the keys that the person gives it there. */
import { ignore } from '../../../util/async.js';
import { type Bus, openSessionBus, withSessionBus } from '../../linux/dbus.js';
import { SHORTCUT_TITLE, type ShortcutBinder } from './shortcut.js';

const SERVICE = 'org.kde.kglobalaccel';
const REGISTRY = { destination: SERVICE, path: '/kglobalaccel', interface: 'org.kde.KGlobalAccel' };
const COMPONENTS = { destination: SERVICE, interface: 'org.kde.kglobalaccel.Component' };
const COMPONENT = 'screen-control';
const ACTION = [COMPONENT, 'pause', 'Screen Control', SHORTCUT_TITLE];
/** Qt's numbers for Ctrl, Alt and Shift, with the letter's. A sequence has room for four chords. */
const KEYS = [[0x0400_0000 | 0x0800_0000 | 0x0200_0000 | 'P'.charCodeAt(0), 0, 0, 0]];
const SET_PRESENT = 2;
const TAKEN = 'Another program has these keys.';

async function register(bus: Bus, onPress: () => void): Promise<void> {
  await bus.subscribe(COMPONENTS, ({ member, body = [] }) => {
    if (member === 'globalShortcutPressed' && body[0] === COMPONENT) onPress();
  });
  await bus.call(REGISTRY, 'doRegister', 'as', [ACTION]);
  const given = await bus.call<number[][][]>(REGISTRY, 'setShortcutKeys', 'asa(ai)u', [ACTION, [KEYS], SET_PRESENT]);
  if (!given.flat(2).some(Boolean)) throw new Error(TAKEN);
  await bus.onOwnerLost((name) => name === SERVICE && bus.close());
}

export function kdeShortcut(env: NodeJS.ProcessEnv): ShortcutBinder {
  return {
    check: () =>
      withSessionBus(env, async (bus) => {
        const [owner = COMPONENT] = await bus.call<string[]>(REGISTRY, 'actionList', '(ai)', [KEYS]);
        if (owner !== COMPONENT) throw new Error(TAKEN);
      }),
    async bind(onPress) {
      const bus = await openSessionBus(env, (opened) => register(opened, onPress));
      return {
        get closed() {
          return bus.closed;
        },
        async close() {
          await bus.call(REGISTRY, 'setInactive', 'as', [ACTION]).catch(ignore);
          bus.close();
        },
      };
    },
  };
}
