import { ignore } from '../../../util/async.js';
import { runKeeper } from '../../linux/clipboard-keeper.js';
import { XConnection } from '../wire/connection.js';
import { selectionOwner } from './owner.js';
import type { Contents } from './reader.js';

await runKeeper<number, Contents>(async (selection) => {
  const x = await XConnection.open(process.env);
  const close = (): void => void x.close();
  return {
    isVacant: async () => (await x.call('GetSelectionOwner', selection)) === 0,
    async take(contents) {
      x.on('SelectionClear', close);
      const owner = await selectionOwner(x);
      await owner.offer(selection, { contents }).catch(ignore);
      if (!(await owner.current(selection).catch(ignore))) close();
    },
    close,
  };
});
