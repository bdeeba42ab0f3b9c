import { expect, test } from 'vitest';
import { TraceLog } from '../../../src/access/trace/log.js';

test('a picture is given up with the last entry that shows it', async () => {
  const log = new TraceLog([]);
  const unused: string[] = [];
  log.on('unused', (ids) => unused.push(...ids));
  for (let seq = 1; seq <= 202; seq++) {
    log.add({ seq, time: new Date(0).toISOString(), caller: 'session', action: 'click', outcome: 'ok' });
    log.annotate(seq, Promise.resolve({ before: `picture ${seq}`, after: `picture ${seq + 1}` }));
    await log.entries();
  }
  expect(unused).toEqual(['picture 1', 'picture 2']);
  expect((await log.entries())[0]).toMatchObject({ before: 'picture 3' });
});
