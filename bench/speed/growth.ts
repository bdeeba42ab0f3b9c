/** How time and memory grow with the screen and the number of windows. */
import { until } from '../../tests/support/wait.js';
import { medians, megabytes, printTable } from '../lib/measure.js';
import { FULL_HD, withScene } from '../lib/scene.js';

const SIZES = [FULL_HD, { width: 2560, height: 1440 }, { width: 3840, height: 2160 }, { width: 7680, height: 4320 }];
const WINDOW_COUNTS = [10, 30, 100, 300];

export async function screenSizes(): Promise<void> {
  const rows = [];
  for (const size of SIZES) {
    const row = await withScene(size, async ({ ours, stage, server }) => {
      const flipping = { rounds: 15, before: () => stage.flip() };
      const changed = await medians([() => ours.call('/api/screenshot')], flipping);
      const unchanged = await medians([() => ours.call('/api/screenshot')], { rounds: 15 });
      const diff = await medians([() => ours.call('/api/vision/diff', { grab: 'gray' })], flipping);
      return [`${size.width}x${size.height}`, ...changed, ...unchanged, ...diff, megabytes([server.pid])];
    });
    rows.push(row);
  }
  printTable(
    'By screen size',
    ['Screen', 'JPEG, changed, ms', 'JPEG, unchanged, ms', 'Diff, changed, ms', 'Server MB'],
    rows,
  );
}

export function windowCounts(): Promise<void> {
  return withScene(FULL_HD, async ({ ours, stage, server }) => {
    const rows = [];
    for (const count of WINDOW_COUNTS) {
      await stage.addWindows(count - (await server.api.windows()).length);
      await until(`${count} windows`, async () => (await server.api.windows()).length === count);
      const calls = [
        () => ours.call('/api/windows'),
        () => ours.call('/api/mouse', { action: 'click', x: 500, y: 500 }),
      ];
      rows.push([String(count), ...(await medians(calls, { rounds: 20 })), megabytes([server.pid])]);
    }
    printTable('By number of windows', ['Windows', 'List, ms', 'Click, ms', 'Server MB'], rows);
  });
}
