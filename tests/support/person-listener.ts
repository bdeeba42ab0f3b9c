import type { PersonListener } from '../../src/platform/types.js';

/** Notes what a backend reports of the person. */
export function recordPerson(): { listener: PersonListener; keys: string[]; activity: string[] } {
  const [keys, activity]: [string[], string[]] = [[], []];
  const listener: PersonListener = {
    key: (key, down) => keys.push(`${down ? 'down' : 'up'} ${key}`),
    activity: ({ kind }) => activity.push(kind),
    pauseShortcut: () => keys.push('pause shortcut'),
  };
  return { listener, keys, activity };
}
