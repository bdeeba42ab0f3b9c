/** For the suites that have a person's mouse beside the server's. */
import { poll } from '../../src/util/async.js';
import type { Point } from '../../src/util/geometry.js';
import type { Api } from '../support/api.js';
import type { Receiver } from '../support/receiver.js';
import { lengthenUntilInTime, until } from '../support/wait.js';
import { expectNear, locate, within } from './check.js';

const AIM = { x: 60, y: 70 };

/** `nudge` moves the mouse to that point of the screen, or by about as much. */
export async function checkNudgedClick(api: Api, receiver: Receiver, nudge: (to: Point) => Promise<unknown>) {
  const client = await locate(api);
  const isNudged = (): boolean => {
    const sincePress = receiver.events.slice(receiver.events.findIndex(({ type }) => type === 'button'));
    return sincePress.some((event) => event.type === 'motion' && event.x > AIM.x + 20);
  };
  const release = await lengthenUntilInTime(async (hold, msLeft) => {
    receiver.clear();
    const click = api.post('/api/mouse', { action: 'click', ...within(client, AIM.x, AIM.y), hold });
    await until('the press', () => receiver.of('button')[0]);
    await nudge(within(client, AIM.x + 100, AIM.y + 50));
    const cameInTime = (await poll(isNudged, { timeoutMs: msLeft() })) && msLeft() > 0;
    await click;
    const released = await until('the release', () => receiver.of('button')[1]);
    return cameInTime && released;
  });
  expectNear(release, AIM);
}
