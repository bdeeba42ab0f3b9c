/** Monitors at 150%. A second one lies to the left of the primary one, where coordinates are negative. */
import { describe, expect, test } from 'vitest';
import { expectNear, within } from '../conformance/check.js';
import { Picture, RECEIVER_CORNERS } from '../support/picture.js';
import { Receiver } from '../support/receiver.js';
import { until } from '../support/wait.js';
import { lacking, UNDER_WINE, WINE_VERSION } from './machine.js';
import { shareMachine } from './shared-machine.js';

const LEFT = { left: -560, top: 0, width: 560, height: 700 };
const PRIMARY = { left: 0, top: 0, width: 720, height: 800 };

const MONITORS = ['left 560/150x700/180+0+0 screen', '*right 720/190x800/210+560+0 none'];

describe.skipIf(lacking(!UNDER_WINE, "a real desktop's monitors cannot be arranged"))('scaled monitors', () => {
  const hasOne = lacking(WINE_VERSION >= 10, "Wine 10 puts all of Xvfb's monitors in one place");
  const shared = shareMachine({ monitors: hasOne ? [] : MONITORS, dpi: 144 });

  /** The receiver's client area, once a screenshot of that monitor shows it at that width. */
  async function shownOn(monitor: 1 | 2, width: number) {
    const rect = await until('the receiver to show', async () => {
      const picture = await Picture.decode(await shared.api.get(`/api/screenshot?monitor=${monitor}&quality=95`));
      const found = picture.findReceiver();
      return found && Math.abs(found.width - width) <= 3 && found;
    });
    return { ...rect, x: rect.x + (monitor === 1 ? PRIMARY : LEFT).left };
  }

  async function expectCapture(title: string, width: number): Promise<void> {
    const { hwnd } = await shared.api.window(title);
    const picture = await Picture.decode(await shared.api.get(`/api/window/capture?hwnd=${hwnd}&client=1`));
    expect([picture.width, picture.corners()]).toEqual([width, RECEIVER_CORNERS]);
  }

  test('are listed in physical pixels, the primary one first', async () => {
    const places = hasOne ? [{ ...PRIMARY, width: 1280 }] : [PRIMARY, LEFT];
    expect((await shared.api.get('/api/monitors')).monitors).toMatchObject(
      places.map((place, index) => ({ ...place, is_primary: index === 0, scale: 1.5 })),
    );
  });

  test.skipIf(hasOne)('a window at negative coordinates is seen, clicked and captured', async () => {
    const receiver = await shared.machine.openReceiver({ title: 'Left', at: { x: -500, y: 100 } });
    const client = await shownOn(2, 400);
    await shared.api.post('/api/mouse', { action: 'click', ...within(client, 40, 50) });
    await expect.poll(() => receiver.input).toEqual(['down mouse:left', 'up mouse:left']);
    expectNear(receiver.of('button')[0], { x: 40, y: 50 });
    await expectCapture('Left', 400);
  });

  const scalesNothing = lacking(WINE_VERSION < 10, 'Wine enlarges windows only from version 10');
  test.skipIf(scalesNothing)('a window that Windows enlarges is clicked and captured as it shows', async () => {
    const { api, machine } = shared;
    const receiver = await Receiver.watch(
      'Enlarged',
      machine.launch('receiver', 'Enlarged', '', '40', '60', 'unaware'),
    );
    const client = await shownOn(1, 600);
    const { hwnd } = await api.window('Enlarged');
    await api.post('/api/mouse', { action: 'click', ...within(client, 300, 150) });
    await expect.poll(() => receiver.input).toEqual(['down mouse:left', 'up mouse:left']);
    expectNear(receiver.of('button')[0], { x: 200, y: 100 });
    const posted = await api.tryPost('/api/window/post', { hwnd, mode: 'background', action: 'click', x: 9, y: 9 });
    expect(posted.body).toMatchObject({ code: 'BACKGROUND_UNSUPPORTED' });
    await expectCapture('Enlarged', 600);
  });
});
